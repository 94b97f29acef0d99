# What the MCP conformance suite is expected to fail, as a scenario or as scenario:check.
server:
  # These need the suite's own sample tools.
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - http-custom-header-server-validation
  - input-required-result-basic-elicitation
  - input-required-result-capability-check
  - input-required-result-missing-input-response
  - input-required-result-multi-round
  - input-required-result-multiple-input-requests
  - input-required-result-request-state
  - input-required-result-result-type
  - input-required-result-tampered-state
  - json-schema-2020-12
  - server-sse-polling:incoming-sse-event
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - tools-call-audio
  - tools-call-elicitation
  - tools-call-embedded-resource
  - tools-call-image
  - tools-call-mixed-content
  - tools-call-with-progress
  # tabrelay offers no prompts, resources, completions or logging.
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
  - completion-complete
  - input-required-result-non-tool-request
  - logging-set-level
  - prompts-get-embedded-resource
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-with-image
  - prompts-list
  - resources-list
  - resources-read-binary
  - resources-read-text
  - resources-subscribe
  - resources-templates-read
  - resources-unsubscribe
  - sep-2164-resource-not-found
  - tools-call-with-logging
  # It asks for no sampling or roots.
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - tools-call-sampling
  # It does not have the tasks extension.
  - tasks-capability-negotiation
  - tasks-dispatch-and-envelope
  - tasks-lifecycle
  - tasks-mrtr-composition
  - tasks-mrtr-input
  - tasks-request-headers
  - tasks-request-state-removal
  - tasks-required-task-error
  - tasks-wire-fields
