"""Settings under which no local model can be had, whatever this machine has downloaded."""

from workbench.settings import Settings

ABSENT = "nobody/absent-model"
NO_MODELS = {"WORKBENCH_MODELS_OFFLINE": "true"} | {
    f"WORKBENCH_{group}_{name}".upper(): ABSENT
    for group in ("models", "ask", "judge", "crosscheck")
    for name, value in Settings.model_fields[group].default
    if isinstance(value, str) and "/" in value
}
