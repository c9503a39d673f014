from workbench.ui import address, settings, shell

shell.start_page("Settings")
view, panel = address.tabs(
    "view",
    {"models": "Local models", "llm": "LLM", "sources": "Sources", "approval": "Approval", "holidays": "Holidays"},
)
with panel:
    {
        "models": settings.show_models,
        "llm": settings.show_llm,
        "sources": settings.show_sources,
        "approval": settings.show_approval,
        "holidays": settings.show_holidays,
    }[view]()
