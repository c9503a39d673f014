# Prometheus alert rules. They expect the scrape job to be named claim-workbench.
groups:
  - name: claim-workbench
    rules:
      - alert: WorkbenchDown
        expr: up{job="claim-workbench"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The app or its database does not answer. Check /readyz and the log.
      - alert: WorkbenchRequestsFailing
        expr: >
          sum(rate(workbench_request_seconds_count{status=~"5.."}[10m]))
          / sum(rate(workbench_request_seconds_count[10m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of REST calls end in a server error. Check the database, its disk and the models.
      - alert: WorkbenchJobsNotTaken
        expr: max(workbench_jobs{state="queued"}) > 0 and max(workbench_jobs{state="running"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait and none runs. Start a worker.
      - alert: WorkbenchJobsFailing
        expr: max(delta(workbench_jobs{state="failed"}[30m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Over ten jobs failed in half an hour. Each shows its reason on its page.
      - alert: WorkbenchRepliesUnreadable
        expr: >
          sum(rate(claims_output_parse_events_total{outcome=~"failed|truncated|ambiguous"}[15m]))
          / sum(rate(claims_output_parse_events_total[15m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over a fifth of the LLM's structured replies cannot be read. Connect a stronger model.
      - alert: WorkbenchFallingBack
        expr: sum(increase(claims_fallback_total[30m])) > 20
        labels: {severity: warning}
        annotations:
          summary: Checks keep falling back to simpler methods. Test the LLM on the Settings page.
      - alert: WorkbenchTokenBudgetSpent
        expr: sum(increase(claims_provider_budget_exhausted_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A check ran out of its token budget and says what it left out. Consider raising the budget.
      - alert: WorkbenchThrottled
        expr: sum(increase(claims_provider_throttled_total[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: The LLM is slow or failing, so fewer requests are sent at once.
