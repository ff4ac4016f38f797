// Finds the lines of a source file that a function of its transformed code has come from.
'use strict';
const {basename} = require('path');

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
// In two parts, so that no tool takes it for this file's own map.
const MAP_COMMENT = '//# source' + 'MappingURL=data:';
// V8 makes functions such as <static_initializer> of a class's fields, and Istanbul's counters map to a line at random.
const GENERATED = /^(<|cov_)/;
const NAMELESS_HEAD = /^\s*@|\bconstructor\b/;
const OPENS_CLASS = /^\s*((export|default|abstract)\s+)*class\s/;

const lineStartsOf = (text) => [0, ...Array.from(text.matchAll(/\r\n|[\n\r\u2028\u2029]/g), (end) => end.index + end[0].length)];
const withoutMarks = (text) => text.replace(/^\uFEFF|\r/g, '').replace(/^#!.*/, '');

// How many of the ascending numbers are less than `limit`.
function countBelow(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

// A segment of a source map is a row of signed numbers, in digits of five bits with a sixth for "there is more".
function numbersIn(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = shift = 0;
  }
  return numbers;
}

// Node's own SourceMap only finds the mapping before a position, which may belong to another statement.
function pointsOfMap({mappings}, code, prefix) {
  const starts = lineStartsOf(code);
  starts[0] = prefix;
  const points = {offsets: [], lines: []};
  let line = 1;
  mappings.split(';').forEach((segments, row) => {
    let offset = starts[row];
    for (const segment of segments ? segments.split(',') : []) {
      const [columns, , lines] = numbersIn(segment);
      offset += columns;
      if (lines === undefined) continue;
      line += lines;
      // Vitest puts mappings of its own on a first line that has none, and they may lie beyond its end.
      if (!(offset < starts[row + 1])) continue;
      points.offsets.push(offset);
      points.lines.push(line);
    }
  });
  return points;
}

// The map of a built file leads to another source, and so does that of code which was rewritten without a map.
function isMapOf({sources = [], sourcesContent}, file, source) {
  if (sources.length !== 1) return false;
  const [content] = sourcesContent || [];
  return typeof content === 'string' ? withoutMarks(content) === withoutMarks(source) : basename(`${sources[0]}`) === basename(file);
}

// Returns a function from offsets to lines, or undefined if the code cannot be related to the source. That function
// gives nothing for the wrapper of the module, or for a helper that the transform has added.
function lineFinder(file, source, {code, prefix}) {
  if (code.startsWith(source, prefix)) {
    const starts = Array.from(source.matchAll(/^|\n/g), (end) => end.index + end[0].length);
    const lineAt = (offset) => countBelow(starts, offset - prefix + 1);
    return (start, end) => end < prefix + source.length ? [lineAt(start), lineAt(end - 1)] : undefined;
  }
  const comment = code.lastIndexOf(MAP_COMMENT);
  const encoded = comment >= 0 && /base64,(\S*)/.exec(code.slice(comment));
  const map = encoded && JSON.parse(Buffer.from(encoded[1], 'base64').toString());
  if (!map || !isMapOf(map, file, source)) return undefined;
  const {offsets, lines} = pointsOfMap(map, code, prefix);
  return (start, end) => {
    const [first, last] = [countBelow(offsets, start), countBelow(offsets, end) - 1];
    return end <= comment && first <= last ? [lines[first], Math.max(lines[first], lines[last])] : undefined;
  };
}

// The text from the start of a statement to a function's first line. A long type may lie between its name and its code.
function headAt(rows, [first, last]) {
  const indentAt = (n) => (rows[n] || '').search(/\S/);
  const continues = (n) => !/^\s*[\w$#]/.test(rows[n]) || indentAt(n) > indentAt(last - 1) || /[=:]\s*$/.test(rows[n - 1]);
  let start = first - 1;
  while (start > 0 && continues(start)) start -= 1;
  return rows.slice(start, first).join('\n');
}

// A plugin may move code and leave the map as it was. Functions are then no longer found near their names.
function fitsNames(placed, source, rows) {
  const words = new Set(source.match(/[\w$]+/g));
  const named = placed.filter(({name, lines}) => lines && words.has(name));
  const fitting = named.filter(({name, lines}) => headAt(rows, lines).includes(name) || NAMELESS_HEAD.test(rows[lines[0] - 1]));
  return fitting.length * 2 >= named.length;
}

// Takes functions as [start, end, name], and gives [first line, last line] or undefined for each. It gives undefined in
// the place of the list if the lines are not to be trusted.
function linesOfFunctions(file, source, script, functions) {
  const find = lineFinder(file, source, script);
  if (!find) return undefined;
  const rows = source.split('\n');
  // A transform may make a constructor of a class's fields, whose lines take in other members too.
  const linesOf = (start, end, name) => {
    const lines = start < end && !GENERATED.test(name) && find(start, end);
    return lines && !OPENS_CLASS.test(rows[lines[0] - 1]) ? lines : undefined;
  };
  const placed = functions.map(([start, end, name]) => ({name, lines: linesOf(start, end, name)}));
  return fitsNames(placed, source, rows) ? placed.map(({lines}) => lines) : undefined;
}

module.exports = {linesOfFunctions};
