"""What a student is asked, whatever it is then written as: a page, a sheet or a quiz file.

`question` is the data model, and `layout` places its blanks. `authored` reads a
teacher's answer, and `kinds` generates the rest.
"""
