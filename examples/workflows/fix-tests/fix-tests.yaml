name: fix-tests
description: Gives each failing test to an agent, waits for the fixes to land, and tests again.
files: [failing.sh]

agents:
  fixer:
    instructions: fixer.md

steps:
  test:
    run: sh failing.sh
    produces: {failing: list<string>}
    next:
      - if: size(failing) == 0
        to: green
      - to: fix

  fix:
    each: {name: failing}
    limit: 8
    parallel:
      repair:
        task: Make a test pass
        agent: fixer
        with: {test: name}
        produces: {landed: string}
        timeout: 2h
    max_visits: 3
    next: test
    on_failure: ask
    on_exhausted: red

  ask:
    gate: An agent could not mend its test. Test again?
    with: [failure]
    produces: {again: bool}
    max_visits: 3
    next:
      - if: again
        to: test
      - to: red
    on_exhausted: red

  green:
    stop: succeeded

  red:
    stop: failed
    with: [failing]
