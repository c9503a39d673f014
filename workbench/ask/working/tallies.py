"""Lists, counts or adds up the rows that a filter selects, and puts that in words."""

import re
from decimal import Decimal

from workbench.ask.working.calculation import expression_of, listed, result_in_words
from workbench.ask.working.conditions import Filter, Word
from workbench.ask.working.question import Asked, Operation
from workbench.ask.working.register import Column, Holds, is_absent
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted

# An answer names this many rows, and says how many more there are. Beyond it, the table is cited as a whole.
MOST_ROWS_NAMED = 100

_PLAIN_NOUNS = re.compile(r"(?i)(?!total|average|sum\b)[a-z]{2,}(?: [a-z]+){0,3}")


def matching_rows(reading: Filter, rows: list[int], conditions: str) -> Working:
    register = reading.register
    by_row = bool(conditions) and 0 < len(rows) <= MOST_ROWS_NAMED
    inputs = tuple(map(register.row_input, rows)) if by_row else (register.table_input(),)
    everything = tuple(range(len(inputs)))
    expression = f"Rows of {register.name}{f' with {conditions}' if conditions else ''}"
    step = ComputedStep(expression=expression, inputs=everything, result=Decimal(len(rows)), shown=f"{len(rows):,}")
    text = f"{register.name} has {counted(len(rows), 'row')}"
    if conditions:
        subject = counted(len(rows), "row") if rows else "No row"
        text = f"{subject} of {register.name} {'have' if rows[1:] else 'has'} {conditions}"
        text += f": {_labels(reading, rows)}" if rows else ""
    sentences = [Sentence(text=f"{text}.", cites=everything)]
    for each in reading.conditions:
        if not each.is_denied and (others := each.mentioned - each.rows):
            note = f"Not counted: {counted(len(others), 'row')} whose {each.column.name} has “{each.words}”"
            sentences.append(Sentence(text=f"{note} among other words.", cites=(len(inputs),)))
            inputs += (register.table_input(),)
    return Working(inputs=inputs, computed=(step,), sentences=tuple(sentences))


def _labels(reading: Filter, rows: list[int]) -> str:
    """Each row with the cells that were asked about, except those that the condition already spells out."""
    asked = [*reading.named, *(each.column for each in reading.conditions if not each.is_value)]
    asked += [reading.extreme[0]] if reading.extreme else []
    spelt = {each.column for each in reading.conditions if each.is_whole and not each.is_denied}
    shown = [each for each in dict.fromkeys(asked) if each not in spelt]
    labels = [reading.register.label(row, shown) for row in rows[:MOST_ROWS_NAMED]]
    return listed(labels + ([f"{len(rows) - len(labels):,} more"] if len(rows) > len(labels) else []))


def column_total(
    reading: Filter, column: Column, rows: list[int], conditions: str, asked: Asked | None
) -> Working | None:
    register = reading.register
    filled = [row for row in rows if row in column.quantities]
    if len(filled) < 2 or column.like is None:
        return None
    operation = asked.operation if asked else Operation.SUM
    expression = expression_of(operation, [column.value(row) for row in filled])
    result = evaluate(expression)
    shown = result_in_words(operation, result, column.like)
    inputs = [register.row_input(row, column) for row in filled]
    steps = tuple(range(len(inputs)))
    cites = steps
    if not conditions or len(filled) > MOST_ROWS_NAMED:
        inputs, cites = [*inputs, register.table_input()], (len(inputs),)
    lead = "total" if operation is Operation.SUM else "average"
    text = (
        f"The {lead} {_after_total(column.measure)} is {shown}, over {counted(len(filled), 'row')} of {register.name}"
    )
    text += f" with {conditions}" if conditions else ""
    text += f"; {len(rows) - len(filled):,} more gave no figure" if len(filled) < len(rows) else ""
    return Working(
        inputs=tuple(inputs),
        computed=(ComputedStep(expression=expression, inputs=steps, result=result, shown=shown),),
        sentences=(Sentence(text=f"{text}.", cites=cites),),
    )


def _after_total(measure: str) -> str:
    """ "The total annual cost" reads well, and "the total 2024" or "the total Total" does not."""
    if not _PLAIN_NOUNS.fullmatch(measure):
        return f"of “{measure}”"
    return measure.lower() if measure.istitle() or measure[1:].islower() else measure


def spread(reading: Filter, rows: list[int]) -> Working | None:
    """The highest less the lowest."""
    column = reading.extreme[0] if reading.extreme else None
    if column is None or column.like is None or column.holds is not Holds.AMOUNTS:
        return None
    ordered = sorted((row for row in rows if row in column.quantities), key=column.value)
    if len(ordered) < 2:
        return None
    inputs = tuple(reading.register.row_input(row, column) for row in (ordered[0], ordered[-1]))
    expression = expression_of(Operation.DIFFERENCE, [column.value(ordered[0]), column.value(ordered[-1])])
    result = evaluate(expression)
    shown = result_in_words(Operation.DIFFERENCE, result, column.like)
    low, high = (reading.register.label(row, [column]) for row in (ordered[0], ordered[-1]))
    return Working(
        inputs=inputs,
        computed=(ComputedStep(expression=expression, inputs=(0, 1), result=result, shown=shown),),
        sentences=(Sentence(text=f"The difference is {shown}: {high} less {low}.", cites=(0, 1)),),
    )


def distinct_values(reading: Filter, head: list[Word], rows: list[int], conditions: str) -> Working | None:
    """How many different values a column has."""
    register, keys = reading.register, frozenset(word.key for word in head)
    columns = [each for each in reading.named if each.holds is Holds.WORDS and each.terms & keys]
    if len(columns) != 1:
        return None
    texts = (columns[0].texts[row] for row in rows)
    values = list({text.casefold(): text for text in texts if not is_absent(text)}.values())
    where = f"{register.name}{f' with {conditions}' if conditions else ''}"
    step = ComputedStep(
        expression=f"Different values of {columns[0].name} in {where}",
        inputs=(0,),
        result=Decimal(len(values)),
        shown=f"{len(values):,}",
    )
    text = f"{columns[0].name} has {counted(len(values), 'different value')} in {where}"
    text += f": {listed(values)}." if 0 < len(values) <= MOST_ROWS_NAMED else "."
    return Working(inputs=(register.table_input(),), computed=(step,), sentences=(Sentence(text=text, cites=(0,)),))
