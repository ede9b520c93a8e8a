'use strict';

// All text reaches the page as text nodes. The page's policy forbids every way of parsing it as HTML.

const EVENTS_KEPT = 2000;
const ROWS = 50;
const TIMELINE_ROWS = 12;
const LANES = 12;
const ROUTINE = new Set(['Heartbeat', 'LeaseRenewed', 'ClaimRenewed']);
const TONES = {
  ok: 'good', landing: 'good', checking: 'busy', held: 'busy', submitted: 'good', running: 'busy', waiting: 'warn',
  failing: 'warn', silent: 'warn', acknowledged: 'warn', exclusive: 'warn', down: 'bad', open: 'bad',
};
const WORST_FIRST = ['down', 'silent', 'failing', 'awaited', 'ok'];
const SUBJECTS = ['incident', 'entry', 'task', 'stream', 'host', 'key', 'value', 'run', 'step', 'title', 'patterns', 'resource', 'reason'];

const byId = id => document.getElementById(id);
const pause = millis => new Promise(resolve => setTimeout(resolve, millis));
const events = [];
let changed = true;
let following = false;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.map(child => child ?? ''));
  return node;
}

const badge = word => element('span', `badge ${TONES[word] ?? 'dim'}`, word);
const count = (things, word) => `${things.length} ${word}${things.length === 1 ? '' : 's'}`;
const code = text => element('code', '', text);
const empty = (text, command) => element('p', 'dim', text, ' ', command && code(command));

function table(headings, rows, ifEmpty) {
  if (rows.length === 0) return [ifEmpty];
  const cell = content => {
    const node = element('td', '', content);
    node.title = node.textContent;
    return node;
  };
  return [
    element('table', '',
      element('tr', '', ...headings.map(heading => element('th', '', heading))),
      ...rows.slice(0, ROWS).map(row => element('tr', '', ...row.map(cell)))),
    ...(rows.length > ROWS ? [empty(`and ${rows.length - ROWS} more`)] : []),
  ];
}

// A part that has not changed stays as it is, and so keeps the reader's selection.
function show(id, nodes) {
  const present = byId(id).childNodes;
  if (nodes.length !== present.length || nodes.some((node, i) => !node.isEqualNode(present[i]))) {
    byId(id).replaceChildren(...nodes);
  }
}

function between(from, to) {
  if (!from || !to) return '';
  const seconds = Math.max(0, Math.floor((Date.parse(to) - Date.parse(from)) / 1000));
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'm']].find(([size]) => seconds >= 2 * size) ?? [1, 's'];
  return Math.floor(seconds / size) + unit;
}

function drawSummary(fleet) {
  const tile = (label, value, detail, tone = '') =>
    element('div', 'tile', element('span', '', label), element('b', tone, value), element('span', '', detail));
  const backlog = Object.entries(fleet.backlog);
  const troubled = fleet.streams.filter(stream => ['down', 'silent', 'failing'].includes(stream.state)).length;
  const unanswered = fleet.incidents.filter(incident => incident.state === 'open').length;
  const sweep = fleet.lastSweep;
  show('tiles', [
    tile('Agents', fleet.agents.length, `${count(fleet.claims, 'claim')}, ${count(fleet.locks, 'lock')}`),
    tile('Open tasks', backlog.reduce((sum, [, tasks]) => sum + tasks, 0),
      backlog.map(([state, tasks]) => `${tasks}\u00a0${state}`).join(', ') || 'none'),
    tile('Waiting to land', fleet.entries.length, fleet.merger ? `merger: ${fleet.merger}` : 'no merger', fleet.paused ? 'bad' : ''),
    tile('Streams', fleet.streams.length, `${troubled} in trouble`, troubled ? 'warn' : ''),
    tile('Incidents', fleet.incidents.length, `${unanswered} unacknowledged`, unanswered ? 'bad' : ''),
    sweep ? tile('Last sweep', `${between(sweep.at, fleet.at)} ago`, `by ${sweep.agent}`, sweep.overdue ? 'bad' : 'good')
      : tile('Last sweep', 'never', 'no watchdog'),
  ]);
  const unwatched = (!sweep || sweep.overdue) && fleet.streams.some(stream => stream.maxSilence);
  show('warnings', [
    fleet.paused && `The queue is paused: ${fleet.paused}`,
    fleet.redTarget && `The target is red: ${fleet.redTarget}`,
    fleet.entries.length > 0 && fleet.hint,
    unwatched && 'No watchdog is judging the streams. Start one with: coord watchdog',
    ...(sweep?.problems ?? []),
  ].filter(Boolean).map(text => element('p', 'warn', text)));
  byId('target').textContent = fleet.target ? `landing on ${fleet.target}` : '';
  document.title = unanswered ? `(${unanswered}) coord` : 'coord';
}

function drawTables(fleet) {
  const left = until => between(fleet.at, until);
  const age = since => between(since, fleet.at);
  show('incidents', table(['Incident', 'State', 'Host', 'Age', 'Streams'],
    fleet.incidents.map(one => [one.incident, badge(one.state), one.host, age(one.openedAt), one.streams.join(', ')]),
    empty('No incident is open.')));
  show('agents', table(['Agent', 'State', 'Lease', 'Task', 'Title'],
    fleet.agents.flatMap(({agent, tasks, until}) => {
      const held = fleet.tasks.filter(task => tasks.includes(task.task));
      return held.length > 0
        ? held.map(task => [agent, badge(task.state), left(task.expiresAt), task.task, task.title])
        : [[agent, badge(agent === fleet.merger ? 'merger' : 'present'), left(until), '', '']];
    }),
    empty('Nobody is active. Take a task with', 'coord start')));
  show('queue', table(['Entry', 'State', 'Waits for', 'Agent', 'Age', 'Title'],
    fleet.entries.map(one => [one.entry, badge(one.state), one.waitingFor, one.agent, age(one.submittedAt), one.title]),
    empty('Nothing waits to land. Queue a change with', 'coord submit')));
  show('claims', table(['Agent', 'Kind', 'Left', 'What'], [
    ...fleet.claims.map(one =>
      [one.agent, badge(one.exclusive ? 'exclusive' : 'advisory'), left(one.expiresAt) || 'until it lands',
        code(one.patterns.join('  '))]),
    ...fleet.locks.map(one => [one.agent, badge(one.kind), left(one.expiresAt), code(one.name)]),
  ], empty('Nothing is claimed or locked.')));
  byId('runs').parentElement.hidden = fleet.runs.length === 0;
  show('runs', table(['Run', 'State', 'Runner', 'Step'],
    fleet.runs.map(one => [one.run, badge(one.state), one.runner, one.step]), empty('')));
  show('streams', table(['Stream', 'State', 'Host', 'Heard', 'Limit', 'Streak', 'Note'],
    [...fleet.streams]
      .sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
      .map(one => [one.stream, badge(one.state), one.host, one.lastTickAt ? `${age(one.lastTickAt)} ago` : 'never',
        one.maxSilence, one.streak, one.note]),
    empty('No stream has reported. Send a first tick with', 'coord heartbeat NAME')));
}

function toneOf({kind}) {
  if (/Rejected|Down|Hung|Abandoned|Escalated|Refused|Failed|Paused|TargetRed|IncidentOpened/.test(kind)) return 'bad';
  if (/Silent|Expired|Lapsed|Overlap|Flaked|Delayed|Parked/.test(kind)) return 'warn';
  return /Landed|Done|Closed|Delivered|Approved/.test(kind) ? 'good' : 'busy';
}

function drawTimeline(now) {
  const news = events.filter(event => !ROUTINE.has(event.kind) && event.data.resourceKind !== 'role');
  const clock = event => event.at.slice(11, 19);
  const start = news[0]?.at;
  const width = Math.max(1, Date.parse(now) - Date.parse(start));
  const mark = event => {
    const node = element('i', toneOf(event));
    node.style.left = `${Math.min(100, 100 * (Date.parse(event.at) - Date.parse(start)) / width).toFixed(1)}%`;
    node.title = `${clock(event)} ${event.kind}`;
    return node;
  };
  const agents = [...new Set(news.map(event => event.agent).reverse())].slice(0, LANES).sort();
  show('lanes', news.length === 0 ? [] : [
    ...agents.map(agent => element('div', 'lane', element('span', '', agent),
      element('div', 'track', ...news.filter(event => event.agent === agent).map(mark)))),
    element('div', 'axis dim', element('span', '', `${between(start, now)} ago`), element('span', '', 'now')),
  ]);
  show('timeline', table(['UTC', 'Event', 'Agent', 'About'],
    news.slice(-TIMELINE_ROWS).reverse().map(event => [
      clock(event), element('span', toneOf(event), event.kind), event.agent,
      SUBJECTS.filter(field => event.data[field] != null).map(field => event.data[field]).join(' · '),
    ]),
    empty(events.length > 0 ? 'Only heartbeats and renewals lately.' : 'Nothing has happened yet.')));
}

async function ask(path, signal) {
  const token = sessionStorage.getItem('token');
  const reply = await fetch(path, {signal, headers: token ? {Authorization: `Bearer ${token}`} : {}});
  byId('login').hidden = reply.status !== 401;
  if (!reply.ok) throw Object.assign(new Error((await reply.json()).error.message), {status: reply.status});
  return reply;
}

function setConnection(text, tone) {
  Object.assign(byId('connection'), {textContent: text, className: `badge ${tone}`});
  document.querySelector('main').classList.toggle('stale', tone === 'bad');
}

// Expiry and silence make no event, so a quiet fleet is read again too.
async function refresh() {
  for (let readAt = 0; ; await pause(1000)) {
    if (!changed && performance.now() - readAt < 5000) continue;
    changed = false;
    readAt = performance.now();
    try {
      const fleet = await (await ask('glance', AbortSignal.timeout(30000))).json();
      drawSummary(fleet);
      drawTables(fleet);
      drawTimeline(fleet.at);
      document.querySelector('main').hidden = false;
      changed ||= !following;
      setConnection(following ? 'live' : 'waiting for events', following ? 'good' : 'warn');
    } catch (error) {
      changed = true;
      setConnection(error.status ? error.message : 'The server does not answer.', 'bad');
    }
  }
}

// EventSource cannot send a token, so the stream is read by hand.
async function follow() {
  for (; ; await pause(1000)) {
    try {
      const reply = await ask(events.length > 0 ? `events?after=${events.at(-1).seq}` : `events?last=${EVENTS_KEPT}`);
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      following = changed = true;
      for (let rest = '', part; !(part = await reader.read()).done;) {
        const lines = (rest + part.value).split('\n');
        rest = lines.pop();
        for (const line of lines.filter(line => line.startsWith('data: '))) {
          events.push(JSON.parse(line.slice('data: '.length)));
          changed = true;
        }
        events.splice(0, events.length - EVENTS_KEPT);
      }
    } catch (error) {
      if (error.status === 404) events.length = 0;
    }
    following = false;
    changed = true;
  }
}

byId('login').addEventListener('submit', event => {
  event.preventDefault();
  sessionStorage.setItem('token', byId('token').value.trim());
  byId('token').value = '';
});
follow();
refresh();
