#import "_extensions/fitbook/typst/fitbook.typ": *
#import "_extensions/fitbook/typst/sheet.typ": sheet
#show: report.with(
  title: [$title$],
$if(subtitle)$
  subtitle: [$subtitle$],
$endif$
$if(course)$
  course: [$course$],
$endif$
$if(byline)$
  byline: [$byline$],
$endif$
$if(stamp)$
  stamp: [$stamp$],
$endif$
$if(logo-path)$
  logo: image($logo-path$, height: 100%, alt: "Logo"),
$endif$
$if(accent)$
  accent: rgb($accent$),
$endif$
$if(papersize)$
  paper: "$papersize$",
$endif$
)
