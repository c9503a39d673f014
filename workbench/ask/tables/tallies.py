"""Lists, counts or adds up the rows that a filter selects, and puts that in words."""

import re

from workbench.ask.steps import Operation, expression_of, result_in_words
from workbench.ask.tables.calculation import count_step, listed
from workbench.ask.tables.conditions import Filter
from workbench.ask.tables.register import Column, Register
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted

# An answer names this many rows, and says how many more there are. Beyond it, the table is cited as a whole.
MOST_ROWS_NAMED = 100

_SEVERAL = re.compile(r"[,;]|\s(?:and|/)\s")


def matching_rows(reading: Filter, rows: list[int], conditions: str) -> Working:
    register = reading.register
    by_row = bool(conditions) and 0 < len(rows) <= MOST_ROWS_NAMED
    inputs = tuple(map(register.row_input, rows)) if by_row else (register.table_input(),)
    everything = tuple(range(len(inputs)))
    expression = f"Rows of {register.name}{f' with {conditions}' if conditions else ''}"
    step = count_step(expression, len(rows), everything)
    text = f"{register.name} has {counted(len(rows), 'row')}"
    if conditions:
        compared = [each for each in dict.fromkeys(reading.columns) if each.like]
        labels = [register.label(row, compared) for row in rows[:MOST_ROWS_NAMED]]
        labels += [f"{len(rows) - len(labels):,} more"] * (len(rows) > len(labels))
        subject = counted(len(rows), "row") if rows else "No row"
        text = f"{subject} of {register.name} {'have' if rows[1:] else 'has'} {conditions}"
        text += f": {listed(labels)}" if rows else ""
    sentences = [Sentence(text=f"{text}.", cites=everything)]
    for each in reading.conditions:
        if not each.is_denied and (others := each.mentioned - each.rows):
            note = f"Not counted: {counted(len(others), 'row')} whose {each.column.name} has “{each.words}”"
            sentences.append(Sentence(text=f"{note} among other words.", cites=(len(inputs),)))
            inputs += (register.table_input(),)
    return Working(inputs=inputs, computed=(step,), sentences=tuple(sentences))


def different_values(register: Register, column: Column, rows: list[int], conditions: str) -> Working | None:
    """None where a cell may hold several, as "Ann, Bo" does."""
    values = list({column.texts[row].casefold(): column.texts[row] for row in rows if row in column.filled}.values())
    if any(_SEVERAL.search(each) for each in values):
        return None
    where = f"{register.name}{f' with {conditions}' if conditions else ''}"
    step = count_step(f"Different values of {column.name} in {where}", len(values))
    text = f"There {'is' if len(values) == 1 else 'are'} {counted(len(values), 'different value')}"
    text += f" of {column.name} in {where}" + (f": {listed(values)}." if 0 < len(values) <= MOST_ROWS_NAMED else ".")
    return Working(inputs=(register.table_input(),), computed=(step,), sentences=(Sentence(text=text, cites=(0,)),))


def column_total(
    register: Register, column: Column, rows: list[int], conditions: str, operation: Operation
) -> Working | None:
    filled = [row for row in rows if row in column.quantities]
    if len(filled) < 2 or column.like is None:
        return None
    expression = expression_of(operation, [column.value(row) for row in filled])
    result = evaluate(expression)
    shown = result_in_words(operation, result, column.like)
    inputs = [register.row_input(row, column) for row in filled]
    step = ComputedStep(expression=expression, inputs=tuple(range(len(inputs))), result=result, shown=shown)
    cites = step.inputs
    if not conditions or len(filled) > MOST_ROWS_NAMED:
        inputs, cites = [*inputs, register.table_input()], (len(inputs),)
    lead = "total" if operation is Operation.SUM else "average"
    text = f"The {lead} {column.measure} is {shown}, over {counted(len(filled), 'row')} of {register.name}"
    text += f" with {conditions}" if conditions else ""
    text += f"; {len(rows) - len(filled):,} more gave no figure" if len(filled) < len(rows) else ""
    return Working(inputs=tuple(inputs), computed=(step,), sentences=(Sentence(text=f"{text}.", cites=cites),))
