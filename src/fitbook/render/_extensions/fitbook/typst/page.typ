// The page is set in fitbook.typ.
