#set page(paper: "$papersize$")
