"""The command. Until it is supervised, Ctrl-C gives a traceback, so nothing is imported sooner."""

import signal
import sys


def main() -> None:
    if sys.platform != "win32" and signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from fitbook.supervisor import supervise

    supervise(stopping_is_success=sys.argv[1:2] == ["preview"])
    from fitbook import cli

    cli.main()


if __name__ == "__main__":
    main()
