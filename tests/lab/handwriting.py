"""Made-up handwriting: the usual ways to write each digit, drawn with an unsteady hand."""

import numpy as np
from scipy.interpolate import make_interp_spline

# A point is two figures, across and down, from 0 to 9. A curve is smooth, and "/" ends it.
STYLES = {
    "0": ["50 22 15 28 59 77 84 71 40", "40 13 16 49 77 73 50 31"],
    "1": ["50 59", "60 49", "33 60 / 60 69"],
    "2": [
        "22 31 50 72 64 19 / 19 89",
        "12 40 71 73 47 29 / 29 58 89",
        "21 50 72 56 29 18 37 69 89",
    ],
    "3": [
        "21 50 72 44 / 44 76 68 49 18",
        "10 70 / 70 44 / 44 76 68 39 18",
        "20 61 62 34 / 34 76 68 29",
    ],
    "4": ["60 16 / 16 86 / 60 69", "20 15 / 15 85 / 70 69", "40 16 / 16 86 / 63 59"],
    "5": ["80 30 / 30 24 / 24 54 76 68 49 18", "20 24 / 24 64 77 59 29 / 20 70"],
    "6": ["70 41 24 27 49 78 76 55 26", "50 23 17 49 77 65 36 28"],
    "7": ["10 80 / 80 39", "10 80 / 80 49 / 35 85", "20 70 / 70 63 55 49"],
    "8": ["71 50 21 33 66 78 49 28 36 63 71", "50 22 54 72 50 / 54 27 59 87 54"],
    "9": ["71 50 21 23 44 72 / 71 75 68 49 28", "71 40 12 34 72 / 70 69"],
}


def written(style, random):
    """Its strokes as a pad sends them: at any place and size, leaning, and a little off."""
    size, width, lean = random.uniform(0.4, 0.8), random.uniform(0.6, 1), random.uniform(-0.1, 0.25)
    corner, slips, strokes = random.uniform(0.05, 0.2, 2), random.normal(0, 0.025, (10, 10, 2)), []
    for curve in style.split("/"):
        knots = [(int(down), int(across)) for across, down in curve.split()]
        points = np.array([np.divide(knot, 9) + slips[knot] for knot in knots])
        spline = make_interp_spline(range(len(points)), points, k=min(3, len(points) - 1))
        down, across = spline(np.linspace(0, len(points) - 1, 6 * len(points))).T
        across = width * across + lean * (1 - down)
        strokes.append((corner + size * np.column_stack([down, across])).round(3).tolist())
    return strokes
