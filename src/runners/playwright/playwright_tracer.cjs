// Notes the pages that each test file visits, however it gets there. Node loads it into each of Playwright's workers.
'use strict';
const {appendFileSync} = require('fs');
const {createRequire} = require('module');
const {inFolder} = require('./plugin_call.cjs');

const REQUESTS = ['document', 'fetch', 'xhr', 'eventsource'];
const noted = new Set();
let file;

// The host, the query and the fragment are left out, and so is a segment that looks like a token or an address.
function pathOf(url) {
  const mayBeSecret = (segment) => /@|%40/.test(segment) || (segment.length >= 16 && /\d/.test(segment));
  const segments = url.pathname.split('/').filter(Boolean);
  return `/${segments.map((segment) => mayBeSecret(segment) ? '*' : decodeURI(segment)).join('/')}`;
}

function note(address) {
  const url = new URL(address);
  const line = `${JSON.stringify({file, url: pathOf(url)})}\n`;
  if (!url.protocol.startsWith('http') || noted.has(line)) return;
  noted.add(line);
  appendFileSync(inFolder(`visits.${process.pid}`), line);
}

// An error of ours must not reach the test.
const guarded = (listener) => (...values) => {
  try {
    listener(...values);
  } catch (error) {
    // The URLs in the test's text still count.
  }
};

// A framework fetches the pages that links lead to, whether or not the test goes there.
function noteRequest(request) {
  const headers = request.headers();
  const isPrefetch = headers['next-router-prefetch'] || /prefetch/.test(`${headers.purpose} ${headers['sec-purpose']}`);
  if (REQUESTS.includes(request.resourceType()) && !isPrefetch) note(request.url());
}

// A router in the page changes the URL without a request.
const watchContext = guarded((context) => {
  const watchPage = (page) => page.on('framenavigated', guarded((frame) => note(frame.url())));
  context.on('request', guarded(noteRequest));
  context.on('page', watchPage);
  context.pages().forEach(watchPage);
});

// Playwright's own fixtures hear of new contexts in this way. Older versions have the second name.
function watchContexts() {
  const {_instrumentation: instrumentation} = createRequire(process.argv[1])('playwright-core');
  instrumentation.addListener({runAfterCreateBrowserContext: watchContext, onDidCreateBrowserContext: watchContext});
}

// The configuration may set variables for playwright-core, so that is loaded only when the first test begins.
function watchWorker() {
  process.on('message', guarded(({params}) => {
    if (params.method === 'runTestGroup') file = params.params.file;
  }));
  const {send} = process;
  let isWatching = false;
  const see = guarded(({params}) => {
    if (isWatching || params.method !== 'testBegin') return;
    isWatching = true;
    watchContexts();
  });
  process.send = function (...values) {
    if (!isWatching && values[0].params) see(values[0]);
    return send.apply(this, values);
  };
}

// A process that a test forks would inherit the option that has loaded this.
process.execArgv = process.execArgv.filter((option) => option !== `--require=${__filename}`);
if (process.send && /[/](playwright|@playwright[/]test)[/]lib[/]/.test(process.argv[1])) watchWorker();
