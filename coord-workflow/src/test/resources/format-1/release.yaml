name: release
inputs: {version: string}
agents: {writer: {instructions: writer.md}}
steps:
  approve:
    gate: Release it?
    by: [lead]
    with: [version]
    produces: {ok: bool}
    timeout: 7d
    next: [{if: ok, to: build}, refused]
  build:
    limit: 8
    parallel:
      compile: {handler: work, with: [version], produces: {size: int, ratio: double, names: list<string>}}
      test: {handler: work}
      upload: {handler: work, retry: {attempts: 2, backoff: 1h}}
      deploy: {handler: work, once: true, produces: {url: string}}
      lint: {run: 'false'}
      notes: {task: Write the notes, agent: writer}
    next: done
    on_failure: refused
  done: {stop: succeeded, with: [size, ratio, names, url]}
  refused: {stop: failed, with: [version]}
