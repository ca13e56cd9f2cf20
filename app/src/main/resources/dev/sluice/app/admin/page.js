// Draws status.json. Its strings only ever become text nodes, never markup.
const REFRESH_MILLIS = 2000;
const TONES = {
  PAUSED: 'bad', STALLED: 'bad', FLOWING: 'good', FILLING: 'good', IDLE: 'faint',
  UNSAFE: 'bad', ERROR: 'bad', WARNING: 'warn', NOTE: 'faint',
};
const SVG_TAGS = new Set(['svg', 'path', 'rect', 'title']);

let report;

/** An element: h('td.number', { title: 'x' }, 'text', child). Children that are false or null are left out. */
function h(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const node = SVG_TAGS.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  classes.forEach(name => node.classList.add(name));
  for (const part of parts.flat(Infinity)) {
    if (part?.constructor === Object) Object.entries(part).forEach(([name, value]) => node.setAttribute(name, value));
    else if (part !== false && part != null) node.append(part);
  }
  return node;
}

const whole = n => n.toLocaleString('en');
const short = n => n == null ? '?' : n.toLocaleString('en', { notation: n < 1e4 ? 'standard' : 'compact', maximumFractionDigits: n < 10 || n >= 1e4 ? 1 : 0 });
const count = (n, noun, plural = noun + 's') => `${whole(n)} ${n === 1 ? noun : plural}`;
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const ago = at => span(report.now - at) + ' ago';

function size(bytes) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${short(bytes / 1024 ** unit)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][unit]}`;
}

function span(millis) {
  const s = Math.max(0, Math.round(millis / 1000));
  return s < 120 ? `${s} s` : s < 7200 ? `${Math.round(s / 60)} min` : s < 172800 ? `${Math.round(s / 3600)} h` : `${Math.round(s / 86400)} days`;
}

// What the figures mean

const points = p => [...(p.history.length ? p.history : [{ at: report.started, rows: 0 }]), { at: report.now, rows: p.flow.rows, lag: p.flow.lag }];
const lags = p => points(p).filter(point => point.lag != null).map(point => [point.at, point.lag]);

/** Each rate spans a few samples, since rows arrive in batches. */
function rates(p) {
  const all = points(p);
  return all.slice(1).map((point, i) => {
    const earlier = all[Math.max(0, i - 2)];
    return [point.at, Math.max(0, point.rows - earlier.rows) * 1000 / Math.max(1000, point.at - earlier.at)];
  });
}

const isStuck = p => TONES[p.flow.condition.state] === 'bad';
const rate = p => isStuck(p) && p.flow.consumers === 1 ? 0 : rates(p).at(-1)[1];
const lastCause = p => p.flow.causes.reduce((a, b) => a.at > b.at ? a : b);
const why = ({ state, since, reason }) => `${state.toLowerCase()} for ${span(report.now - since)}: ${reason}`;

/** Its batches go through, but the last few have held dead letters and no row. */
function rejectsAll(p) {
  const last = p.flow.recent.slice(0, 3);
  return last.length > 0 && last.every(batch => batch.rows === 0) && p.flow.causes.length > 0
    && lastCause(p).at >= last[0].at - last[0].millis - 1;
}

const concerns = p => [...rejectsAll(p) ? ['every message is rejected'] : [], ...tableConcerns(p)];

function tableConcerns({ inspection }) {
  if (!inspection) return [];
  const views = Object.keys(inspection.unverifiedViews).length;
  const unsafe = inspection.findings.filter(finding => finding.severity === 'UNSAFE').length;
  return [
    inspection.problem && 'its table cannot be examined',
    inspection.unsure > 0 && count(inspection.unsure, 'unsure message'),
    views > 0 && count(views, 'unverified view'),
    inspection.parts?.most > inspection.parts?.limit / 3 && count(inspection.parts.most, 'part') + ' in a partition',
    unsafe > 0 && count(unsafe, 'unsafe finding'),
  ].filter(Boolean);
}

function verdict(pipelines) {
  const stuck = pipelines.filter(isStuck);
  const lines = [...Map.groupBy(stuck, p => p.flow.condition.reason).values()].slice(0, 5).map(same =>
    h('p', h('b', same[0].name, same.length > 1 && ` and ${same.length - 1} more`), ' ', why(same[0].flow.condition)));
  const rejecting = pipelines.filter(rejectsAll);
  rejecting.slice(0, 5).forEach(p => lines.push(h('p', h('b', p.name), ` last rejected a message ${ago(lastCause(p).at)}: ${lastCause(p).reason}`)));
  if (report.notReadyBecause) lines.push(h('p', h('b', 'Not ready: '), report.notReadyBecause));
  if (report.clickHouseProblem && !stuck.length) lines.push(h('p', h('b', 'ClickHouse: '), report.clickHouseProblem));
  if (report.refusal) lines.push(h('p', h('b', 'The gateway has just refused a request: '), report.refusal));
  Object.entries(report.failingRollups).forEach(([name, reason]) => lines.push(h('p', h('b', `The rollup ${name}: `), reason)));
  const has = state => pipelines.some(p => p.flow.condition.state === state);
  const worried = pipelines.filter(p => concerns(p).length).length;
  const [tone, title] =
    stuck.length ? ['bad', `${stuck.length} of ${count(pipelines.length, 'pipeline')} ${stuck.length === 1 ? 'is' : 'are'} not delivering`]
    : report.notReadyBecause ? ['bad', 'Not taking messages']
    : rejecting.length ? ['bad', `${rejecting.length} of ${count(pipelines.length, 'pipeline')} ${rejecting.length === 1 ? 'rejects' : 'reject'} every message`]
    : has('FLOWING') ? [worried || lines.length ? 'warn' : 'good', 'Rows are flowing']
    : report.clickHouseProblem ? ['warn', 'ClickHouse cannot be asked']
    : has('FILLING') ? [worried || lines.length ? 'warn' : 'good', 'A batch is filling']
    : [worried || lines.length ? 'warn' : 'faint', 'Nothing is arriving'];
  const totals = [
    `${short(sum(pipelines.map(rate)))} rows/s`,
    `${short(sum(pipelines.map(p => p.flow.lag ?? 0)))}${pipelines.some(p => p.flow.lag == null) ? ' or more' : ''} waiting`,
    report.queue && `queue ${size(report.queue.bytes)} of ${size(report.queue.limit)}`,
    worried && `${count(worried, 'pipeline needs', 'pipelines need')} a look`,
  ];
  return { tone, title, lines: [...lines, h('p.faint', totals.filter(Boolean).join(' · '))] };
}

// Drawing

const canvas = (...shapes) => h('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' }, shapes);
const peak = values => Math.max(0, ...values);
const windowStart = p => Math.min(points(p)[0].at, report.now - 30_000);

function curve(p, series) {
  if (!series.length) return canvas();
  const start = windowStart(p), top = peak(series.map(([, value]) => value)) || 1;
  const xy = series.map(([at, value]) => [100 * (at - start) / (report.now - start), 100 - 100 * value / top]);
  return canvas(h('path.area', { d: `M${xy[0][0]},100 L${xy.join(' L')} V100 Z` }), h('path.line', { d: 'M' + xy.join(' L') }));
}

function bars(batches) {
  const top = peak(batches.map(batch => batch.rows)) || 1, step = 100 / 30;
  return canvas(batches.map((batch, i) => {
    const height = Math.max(2, 100 * batch.rows / top);
    return h(batch.outcome === 'stored' ? 'rect' : 'rect.warn', { x: 100 - (i + .8) * step, width: .8 * step, y: 100 - height, height },
      h('title', count(batch.rows, 'row')));
  }));
}

const card = (title, note, ...body) => h('div.card', h('h3', title, h('small', note)), body);
const plot = (title, note, values, drawing, from, to) =>
  card(title, note, h('div.scale', `peak ${short(peak(values))}`), drawing, h('div.scale', h('span', from), h('span', to)));

/** Columns are [heading, class]. */
function grid(columns, rows, none) {
  if (!rows.length) return h('p.faint', none);
  const cell = (tag, i, content) => h(columns[i][1] ? `${tag}.${columns[i][1]}` : tag, content);
  return h('table', h('tr', columns.map(([heading], i) => cell('th', i, heading))),
    rows.map(row => h('tr', row.map((content, i) => cell('td', i, content)))));
}

function overview(pipelines, chosen) {
  const table = grid(
    [['Pipeline'], ['State'], ['Rows/s', 'number'], ['Lag', 'number'], ['Last batch', 'number'], ['Dead letters', 'number'], ['Needs a look', 'text']],
    pipelines.map(p => [
      h('a', { href: '#' + encodeURIComponent(p.name) }, p.name),
      h(`span.state.${TONES[p.flow.condition.state]}`, p.flow.condition.state.toLowerCase()),
      [short(rate(p)), curve(p, rates(p))],
      [short(p.flow.lag), curve(p, lags(p))],
      p.flow.recent.length ? ago(p.flow.recent[0].at) : 'none',
      whole(p.flow.deadLetters),
      h('span.warn', concerns(p).join(', ')),
    ]), 'No pipeline is running yet.');
  table.rows?.[pipelines.indexOf(chosen) + 1].classList.add('chosen');
  return table;
}

function tableCard({ table, inspection }) {
  if (!inspection) return card('Table', table, h('p.faint', 'ClickHouse has not been asked yet, or has not answered.'));
  const { parts, unverifiedViews, findings, problem } = inspection;
  const views = Object.entries(unverifiedViews);
  return card('Table', `${table}, as of ${ago(report.inspected)}`,
    problem && h('p.bad', problem),
    parts && [
      h('p', `${count(parts.most, 'part')} in the fullest partition of ${parts.table}; inserts fail at ${whole(parts.limit)}`),
      h('meter', { value: parts.most, max: parts.limit, low: parts.limit / 3, high: parts.limit * .8, optimum: 0 })],
    inspection.deadLetters > 0 && h('p', `${count(inspection.deadLetters, 'dead letter')} stored by all workers, ${whole(inspection.unsure)} of them unsure`),
    views.map(([view, batches]) => h('p.warn', `Unverified: ${view} may lack or repeat ${count(batches, 'batch', 'batches')}`)),
    findings.map(finding => h('p', h(`span.state.${TONES[finding.severity]}`, finding.severity.toLowerCase()), ` ${finding.subject}: ${finding.problem}`)),
    h('p.faint', !views.length && 'No view is unverified. ', !findings.length && !problem && 'The doctor finds nothing.'));
}

function detail(p) {
  const { condition, recent, causes, consumers, lag } = p.flow;
  const from = ago(windowStart(p)), values = series => series.map(([, value]) => value);
  const fields = Object.entries(p.flow.unknownFields).sort((a, b) => b[1] - a[1]);
  return [
    h('h2', p.name, h('small', `${count(p.flow.rows, 'row')} in ${count(p.flow.batches, 'batch', 'batches')}`,
      consumers > 1 && `, by ${consumers} consumers`)),
    ...isStuck(p) ? [h('p.bad', why(condition))] : [],
    h('div.row.plots',
      plot('Rows/s', short(rate(p)), values(rates(p)), curve(p, rates(p)), from, 'now'),
      plot('Lag', lag == null ? 'not known now' : count(lag, 'message'), values(lags(p)), curve(p, lags(p)), from, 'now'),
      plot('Batch sizes', 'in rows', recent.map(batch => batch.rows), bars(recent), 'older', 'newest')),
    h('div.row',
      card('Recent batches', p.flow.retried ? `${whole(p.flow.retried)} retried or settled since the start` : '',
        grid([['When'], ['Id'], ['Rows', 'number'], ['Size', 'number'], ['Took', 'number'], ['Outcome', 'text']],
          recent.filter((batch, i) => i < 5 || batch.outcome !== 'stored').slice(0, 10).map(batch => [
            ago(batch.at), h('span.faint', { title: batch.id }, '…' + batch.id.slice(-6)), whole(batch.rows), size(batch.bytes),
            batch.millis < 10_000 ? `${whole(batch.millis)} ms` : span(batch.millis),
            h(batch.outcome === 'stored' ? 'span' : 'span.warn', batch.outcome)]), 'None yet.')),
      card('Dead letters', `${whole(p.flow.deadLetters)} since the start`,
        grid([['Count', 'number'], ['Reason, as of the last one', 'text'], ['Last', 'number']],
          causes.map(cause => [whole(cause.count), h('span', { title: cause.position }, cause.reason), ago(cause.at)]), 'None since the start.'))),
    h('div.row', tableCard(p),
      card('Unknown fields', fields.length > 10 ? `the commonest of ${whole(fields.length)}` : 'they have no column',
        grid([['Left out', 'number'], ['Field', 'text']], fields.slice(0, 10).map(([field, times]) => [whole(times), field]), 'None.'))),
  ];
}

function announce({ tone, title, lines }) {
  const header = document.getElementById('verdict');
  header.className = tone;
  header.replaceChildren(h('h1', title), ...lines);
  document.title = `${title} · Sluice`;
}

function draw() {
  const urgency = p => isStuck(p) ? 0 : concerns(p).length ? 1 : 2;
  const pipelines = report.pipelines.toSorted((a, b) => urgency(a) - urgency(b));
  const chosen = pipelines.find(p => '#' + encodeURIComponent(p.name) === location.hash) ?? pipelines[0];
  announce(verdict(pipelines));
  document.getElementById('overview').replaceChildren(overview(pipelines, chosen));
  document.getElementById('detail').replaceChildren(...(chosen ? detail(chosen) : []));
  document.getElementById('about').textContent = `Sluice at ${location.host}, up for ${span(report.now - report.started)}. Counts are this worker's.`;
}

async function refresh() {
  setTimeout(refresh, REFRESH_MILLIS);
  try {
    report = await (await fetch('status.json', { signal: AbortSignal.timeout(5 * REFRESH_MILLIS) })).json();
  } catch (failure) {
    document.body.classList.add('stale');
    const last = report ? ` Below is its last answer, from ${new Date(report.now).toLocaleTimeString()}.` : '';
    announce({ tone: 'bad', title: 'Sluice does not answer', lines: [h('p', `${failure.message}.${last}`)] });
    return;
  }
  document.body.classList.remove('stale');
  // Drawing would take away what somebody is about to copy.
  if (getSelection().isCollapsed) draw();
}

addEventListener('hashchange', () => document.body.classList.contains('stale') || draw());
refresh();
