"""The `data` key."""

from fractions import Fraction
from math import ceil, floor
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from perceptron import limits
from perceptron.faults import SpecError
from perceptron.read.spec import scalars
from perceptron.read.spec.scalars import AnyCase, Line, Number, OneOrMore, Whole, as_word, at_most
from perceptron.read.spec.section import Section

Gate = Literal["and", "or", "nand", "nor", "xor"]
ShapeName = Literal["blobs", "circles", "moons", "line", "spiral", "checker", "random-line"]
Separator = Literal["comma", "semicolon", "tab", "bar", "space"]
Markers = Annotated[list[scalars.Text], OneOrMore]
Side = Annotated[Whole, Field(ge=1)]

ORIGINS = ("gate", "rows", "file", "generate")
_YES_OR_NO = {word: "yes" if flag else "no" for word, flag in scalars.FLAGS.items()}
_Level = Literal["no", "rows", "yes"]
_AS_LEVEL = BeforeValidator(lambda it: _YES_OR_NO.get(word := as_word(it), word), _Level | bool)


class Generate(Section):
    """Made-up points in the plane, or for a model that predicts a number, along a `line`."""

    shorthand: ClassVar = "shape"

    shape: Annotated[ShapeName, AnyCase] | None = None
    """The pattern that the points follow. `checker` is XOR as four clouds. `random-line` is
    uniform, and split by the line through two random points."""
    target: Line | None = None
    """In place of `shape`, a formula in `x1` and `x2`. Points are uniform, and the second class is
    where it is above 0."""
    rows: Annotated[Whole, at_most(limits.GENERATED_ROWS)] = Field(100, ge=2)
    """How many points."""
    noise: Number | None = None
    """The standard deviation of the points' scatter round the pattern. Omitted: one that suits the
    shape."""
    flip: Number = Fraction(0)
    """The share of labels that are flipped at random."""
    range: scalars.Range | None = None
    """The square that the points lie in. Omitted: −1 to 1 for uniform points, or the pattern's own
    size."""
    decimals: Whole = Field(2, ge=0, le=6)
    """Of each number. 0 gives whole numbers."""
    seed: Whole = Field(0, ge=0)
    """Fixes the points."""

    @property
    def unit(self) -> int:
        """Every number is a whole count of 1/unit ths."""
        return int(10**self.decimals)

    @property
    def flipped(self) -> int:
        return floor(self.flip * self.rows + Fraction(1, 2))

    def ends(self, low: int, high: int) -> tuple[int, int]:
        """The least and the most of those counts, from `range` or else from these."""
        least, most = self.range or (low, high)
        return ceil(least * self.unit), floor(most * self.unit)

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if not (self.shape or self.target):
            raise SpecError((), "`generate` needs a `shape` such as `blobs`, or a `target`.")
        if self.shape and self.target:
            raise SpecError(("target",), "`target` takes the place of `shape`. Keep one.")
        if self.noise is not None and not 0 <= self.noise <= 1000:
            raise SpecError(("noise",), "`noise` is a distance from 0 to 1000, such as 0.3.")
        if not 0 <= self.flip <= 1:
            raise SpecError(("flip",), "`flip` is a share from 0 to 1, such as 0.1.")
        low, high = self.ends(-1, 1)
        limits.GENERATED_SIZE.check(max(-low, high) / self.unit, ("range",))
        if low >= high:
            cause = "`range` is too narrow for numbers with so few `decimals`."
            raise SpecError(("range",), f"{cause} Widen it, or add `decimals`.")
        return self


class Data(Section):
    """Rows to score or to learn from. `data: xor` is short for `data: {gate: xor}`."""

    short_forms: ClassVar = [
        {"enum": list(get_args(Gate))},
        {"type": "string", "pattern": r"\."},
        {"type": "array", "items": {"type": "array"}},
    ]

    gate: Annotated[Gate, AnyCase] | None = None
    """A logic gate, with rows 00, 01, 10, 11."""
    rows: list[list[Any]] | None = None
    """Rows with the target last. It is a list where there are several outputs."""
    file: Line | None = None
    """Delimited text or a workbook, relative to the spec."""
    test_file: Line | None = None
    """Held-out rows with the same columns as `file`, and as private as it."""
    sheet: Line | None = None
    """A workbook's sheet, by name or number."""
    generate: Generate | None = None
    """Made-up points."""
    target: Line | None = None
    """The column to predict. The header is the first row that holds this name. A number (from 1)
    means that there is no header. Omitted: the last column."""
    columns: list[Line] | None = None
    """Names for a file without a header."""
    ignore: Annotated[list[Line], OneOrMore] = Field([])
    """Columns that are not inputs, where `inputs` is omitted."""
    categories: Annotated[list[Line], OneOrMore] = Field([])
    """Columns that hold categories, even if they look like numbers or ids."""
    missing: Markers = Field(["", "?", "NA", "N/A", "NaN", "null"])
    """Markers of a missing value, besides an empty cell, a spreadsheet's error and a dash among
    numbers. A row that lacks a value in use is left out, counted and reported."""
    totals: Annotated[list[Whole], OneOrMore] | None = None
    """The lines of `file` that hold totals, averages or full marks. `[]` means that none does.
    Omitted: detected."""
    others: Annotated[Literal["error", "drop"], AnyCase] = "error"
    """What happens to rows whose target is not in `classes`."""
    publish: Annotated[_Level, _AS_LEVEL] = "no"
    """What the site holds of a file. `no`: no row and no point, only summaries. `rows`: the rows of
    the columns in use. `yes`: the whole file too, to download."""
    decimal: Annotated[Literal["point", "comma"], AnyCase] | None = None
    """The file's decimal mark, which settles whether 1,234 is about one or about a thousand.
    Omitted: what the file's other numbers show."""
    separator: Annotated[Separator, AnyCase] | None = None
    """What stands between a text file's columns. Omitted: detected."""
    encoding: Line | None = None
    """A text file's encoding, such as `windows-1252`. Omitted: detected."""
    image: tuple[Side, Side] | None = None
    """`[rows, columns]`: the inputs are pixels, row by row from the top left."""
    source: Line | None = None
    """A credit line, shown with the data."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"file" if "." in value else "gate": value}
        return {"rows": value} if isinstance(value, list) else value

    @property
    def is_private(self) -> bool:
        """Whether the rows are those of a file that the site must not give away."""
        return bool(self.file) and self.publish == "no"

    @property
    def files(self) -> dict[str, str]:
        """The name of each, by its key."""
        return {key: name for key in ("file", "test_file") if (name := getattr(self, key))}

    @property
    def pixels(self) -> int | None:
        return self.image[0] * self.image[1] if self.image else None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if not (given := [key for key in ORIGINS if getattr(self, key)]):
            raise SpecError((), "`data` needs a gate such as `xor`, `rows`, `file` or `generate`.")
        if len(given) > 1:
            raise SpecError((given[1],), f"`data` has `{given[0]}` and `{given[1]}`. Keep one.")
        if self.test_file and not self.file:
            cause = "`test_file` goes with a `file`. To hold other rows out, set `train.test`."
            raise SpecError(("test_file",), cause)
        return self
