from fitbook.cli import main

main()
