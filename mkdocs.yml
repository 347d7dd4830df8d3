site_name: Perceptron
site_description: Interactive lessons on the perceptron, with numbers that are right by hand.
site_url: !ENV SITE_URL  # the Pages workflow sets this

# No `repo_url` and no `font`: with them, the theme calls GitHub and Google on every page.
theme:
  name: material
  font: false
  icon:
    logo: material/graph-outline
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.instant
    - navigation.sections
    - navigation.tabs
    - navigation.top
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: {icon: material/weather-sunny, name: Switch to light}

plugins:
  - meta  # for docs/manual/.meta.yml
  - search
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      ignore: ["*.md", "*.py"]  # or it would parse every page to see whether it is a notebook
      execute: true
      allow_errors: false
      include_source: true
      no_prompt: true
  - perceptron:
      lab: true
      notebooks: true

extra_css: [style.css]

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - perceptron.without_plugin  # stops Zensical, which would leave the lessons out
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  omitted_files: warn
  anchors: warn

nav:
  - Home: index.md
  - Lessons: experiments/
  - Playground: playground.md
  - Editor: editor.md
  - Manual:
      - manual/index.md
      - Start here:
          - manual/lesson.md
          - manual/lecture.md
          - manual/homework.md
      - Pages:
          - manual/pages.md
          - manual/blocks.md
          - manual/questions.md
          - manual/lab.md
          - manual/language.md
      - Models:
          - manual/data.md
          - manual/training.md
          - manual/textbooks.md
          - manual/python.ipynb
      - Sharing:
          - manual/sheets.md
          - manual/publishing.md
      - Look up:
          - manual/words.md
          - manual/reference.md
          - manual/speed.md
          - manual/architecture.md
