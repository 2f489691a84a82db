title: fitbook
quarto-required: ">=1.7"
contributes:
  formats:
    common:
      html-table-processing: none
      syntax-highlighting: none
      filters:
        - { at: pre-quarto, path: tables.lua }
    html:
      minimal: true
      template: html/template.html
      html-math-method: mathml
      toc: true
      toc-depth: 2
      section-divs: true
      tbl-cap-location: bottom
      filters:
        - { at: pre-ast, path: words.lua }
        - { at: post-quarto, path: html/callouts.lua }
        - { at: post-finalize, path: html/html.lua }
    typst:
      template-partials: [typst/typst-show.typ, typst/page.typ]
      font-paths: [_extensions/fitbook/typst/fonts]
      shift-heading-level-by: 0
      citeproc: true
      wrap: none
      pdf-standard: ua-1
      filters:
        - { at: pre-ast, path: words.lua }
        - { at: post-quarto, path: typst/typst.lua }
    revealjs:
      output-ext: slides.html
      theme: [default, slides/slides.scss]
      embed-resources: true
      html-math-method: mathml
      slide-level: 2
      slide-number: true
      width: 1280
      height: 720
      margin: 0.08
      auto-stretch: false
      menu: false
      tbl-cap-location: bottom
      filters:
        - { at: post-quarto, path: html/callouts.lua }
        - { at: post-finalize, path: slides/slides.lua }
    ipynb:
      citeproc: true
      wrap: none
      filters:
        - { at: post-quarto, path: ipynb/ipynb.lua }
    docx:
      reference-doc: docx/reference.docx
      filters:
        - { at: post-quarto, path: docx/docx.lua }
