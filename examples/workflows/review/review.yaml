name: review
description: Scores a change, asks a person about a risky one, and records the approval in a Git note.
files: [assess.sh, note.sh]

inputs:
  change: string
  base: {type: string, default: main}

steps:
  assess:
    run: sh assess.sh
    with: [base, change]
    produces: {commit: string, risk: int, summary: string}
    timeout: 1m
    next:
      - if: risk >= 7
        to: ask
      - to: record

  ask:
    gate: This change is risky. May it go in?
    with: [commit, risk, summary]
    produces: {approved: bool}
    timeout: 7d
    next:
      - if: approved
        to: record
      - to: refused
    on_failure: refused

  record:
    run: sh note.sh append
    once: true
    verify: sh note.sh find
    with: [commit, risk]
    next: accepted

  accepted:
    stop: succeeded
    with: [commit, risk]

  refused:
    stop: failed
    with: [commit, risk]
