"""Reads DBOS's table of workflows, which is in our database, within a query of ours and with no DBOS launched."""

from sqlalchemy import ColumnElement, Connection, column, exists, false, inspect, table


def is_running(connection: Connection, workflow_id: ColumnElement[str]) -> ColumnElement[bool]:
    schema = None if connection.dialect.name == "sqlite" else "dbos"
    workflows = table("workflow_status", column("workflow_uuid"), column("status"), schema=schema)
    if not inspect(connection).has_table(workflows.name, schema):  # DBOS makes it at its first launch.
        return false()
    return exists().where(workflows.c.workflow_uuid == workflow_id, workflows.c.status == "PENDING")
