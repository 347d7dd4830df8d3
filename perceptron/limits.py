"""Every limit on input, each set above what a lesson needs. The manual prints this table."""

from dataclasses import dataclass

from perceptron.faults import Key, SpecError


@dataclass(frozen=True)
class Limit:
    most: int
    of: str

    def excess(self, amount: float) -> str:
        """The sentence that refuses this amount, or nothing when it is allowed."""
        if amount <= self.most:
            return ""
        return f"{amount:,.0f} is past the limit of {self.most:,} {self.of}."

    def check(self, amount: float, key: Key, fix: str = "") -> None:
        if excess := self.excess(amount):
            raise SpecError(key, f"{excess} {fix}".strip())


# Specs and prose
SPEC_BYTES = Limit(1_000_000, "bytes in a spec or its Markdown file")
NESTING = Limit(20, "levels of nesting in YAML")
VALUES = Limit(200_000, "values in a spec, with its aliases written out")
CHARACTERS = Limit(1_000_000, "characters of text in a spec, with its aliases written out")
LABEL = Limit(2_000, "characters in a name, a label or a caption")
DIGITS = Limit(40, "digits in a number")
EXPONENT = Limit(100, "for the size of a number's exponent")
CASES = Limit(500, "cases")
CASE_VALUES = Limit(200_000, "values in all cases (cases × inputs)")
EXPECTATIONS = Limit(1_000, "expectations")
NAMED_VALUES = Limit(200, "`values`")
VALUE_CHAIN = Limit(30, "`values` that each need the next")
FORMULA_LENGTH = Limit(500, "characters in a formula of results")
FORMULA_PARTS = Limit(200, "numbers, names and signs in a formula")
FORMULA_WORK = Limit(5_000_000, "steps in a formula (one for each item of a list, or ten if exact)")
FORMULA_ITEMS = Limit(10_000, "numbers that a formula gives")
ALTERNATIVES = Limit(12, "alternatives under `compare`")

# Models and training
INPUTS = Limit(10_000, "inputs")
FEATURES = Limit(2_000, "`features`")
FEATURE_LENGTH = Limit(200, "characters in a feature")
DEGREE = Limit(30, "for a feature's degree")
RUNS = Limit(10_000, "`runs`")
FOLDS = Limit(1_000, "`folds`")
KERNEL_ROWS = Limit(3_000, "training rows under a `kernel`")
CLASSES = Limit(200, "classes")
EPOCHS = Limit(1_000_000, "epochs")
LAYERS = Limit(10, "hidden layers")
UNITS = Limit(1_000, "hidden units in a model")
WEIGHTS = Limit(200_000, "weights in a model")
SUMS = Limit(100_000_000, "sums in one pass through the data (rows × neurons)")
FLOAT_WORK = Limit(50_000_000_000, "multiplications in training (epochs × rows × weights)")
COMPARED_WORK = Limit(100_000_000_000, "multiplications in training all of a spec's models")
EXACT_PASS = Limit(2_000_000, "multiplications in one exact pass (rows × weights)")
EXACT_WORK = Limit(50_000_000, "multiplications in exact training (epochs × rows × weights)")
EXACT_DESCENT = Limit(200_000, "multiplications in exact training by `delta`")
EXACT_REPEATS = Limit(2_000_000, "multiplications in exact `runs` and `folds` by `delta`")
EXACT_FIT = Limit(12, "inputs in an exact fit by `least-squares`")
EXACT_DIGITS = Limit(2_000, "digits in a weight after exact training by `delta`")

# Data
FILE_BYTES = Limit(1_000_000_000, "bytes in a data file")
WORKBOOK_BYTES = Limit(150_000_000, "bytes in a workbook, once unpacked")
LINE = Limit(500_000, "characters in a line of a data file")
ROWS = Limit(10_000_000, "rows in a data file")
COLUMNS = Limit(10_001, "columns in a data file")
CELLS = Limit(200_000_000, "cells of data")
IRREGULAR_CELLS = Limit(5_000_000, "cells in a workbook, or in irregular rows of a text file")
EXACT_CELLS = Limit(200_000, "cells of data in exact arithmetic")
CATEGORIES = Limit(500, "categories in a column")
GENERATED_ROWS = Limit(1_000_000, "generated rows")
GENERATED_SIZE = Limit(1_000_000, "for the size of a generated `range`")

# Pages
BLOCKS = Limit(300, "blocks on a page")
INSERTS = Limit(2_000, "formulas, pictures and values in one stretch of prose")
PROSE_NESTING = Limit(60, "levels of nesting in prose (a list counts as two)")
MATHS_NESTING = Limit(40, "levels of nesting in a formula")
CURVES = Limit(14, "lines under `vary`")
TABLE_ROWS = Limit(4_096, "rows in a `table`")
STEP_ROWS = Limit(400, "rows in the table of `steps`")
WORKED_STEPS = Limit(50, "steps worked out in one block")
BARS = Limit(60, "bars in `weights`")
CONTROLS = Limit(24, "controls in one `explore` block, or names under `vary`")
EXPLORE_RUNS = Limit(300, "runs of training in one `explore` block")
EXPLORE_WORK = Limit(20_000_000, "multiplications in the runs of one `explore` block")
EXPLORE_EXACT_WORK = Limit(2_000_000, "exact multiplications in the runs of one `explore` block")
SURFACE_SUMS = Limit(20_000, "sums under a `loss_surface` (training rows × outputs)")
TRUTH_TABLE = Limit(4_096, "rows in a truth table (12 yes/no inputs)")
FRAMES = Limit(5_000, "frames in one `explore` block")
QUESTIONS = Limit(50, "questions in one exercise")
QUESTION_PICTURE = Limit(2_000_000, "bytes in a picture in a question")
PAGE_FRAMES = Limit(25_000, "frames in all of a page's `explore` blocks")
PAGE_RUNS = Limit(1_500, "runs of training in all of a page's `explore` blocks")
PAGE_REPLAYS = Limit(50, "`replay` blocks on a page")
PAGE_WORKED_STEPS = Limit(1_000, "worked steps that a page asks for")
PAGE_ROWS = Limit(100_000, "rows that a page's `table` and `steps` blocks ask for")
PAGE_QUESTIONS = Limit(1_000, "questions that a page's exercises ask for")
SHEETS = Limit(1_000, "worksheets")
SUBMISSIONS = Limit(5_000, "files or rows in one folder, zip or table of answers")
HANDED_IN = Limit(200_000, "bytes in a handed-in file")
ANSWER_TABLE = Limit(10_000_000, "bytes in a table of answers")
TYPED = Limit(500, "characters in an answer that is a number or a list")

# In the browser
LAB_ROWS = Limit(500, "rows in a `lab`")
LAB_CLASSES = Limit(7, "classes in a `lab`")
LAB_FEATURES = Limit(30, "`features` in a `lab`")
LAB_LAYERS = Limit(6, "hidden layers in a `lab`")
LAB_UNITS = Limit(8, "units in a hidden layer of a `lab`")
LAB_EPOCHS = Limit(100_000, "epochs in a `lab`")
TRIED_WEIGHTS = Limit(100_000, "weights in a model that `try` puts into a page")
# Laying a page out is the one job that the worker cannot take off the tab.
EDITOR_ELEMENTS = Limit(100_000, "elements in a lesson that the editor shows")
