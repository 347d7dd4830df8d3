"""Numbers, maths, prose and figures, as text, MathML and SVG."""
