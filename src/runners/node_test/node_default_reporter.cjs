// The reporter that Node would have chosen, had we not added ours.
'use strict';
const {spec, tap} = require('node:test/reporters');

const FIRST_WITH_SPEC_IN_PIPES = 23;

module.exports = process.stdout.isTTY || parseInt(process.versions.node, 10) >= FIRST_WITH_SPEC_IN_PIPES ? spec : tap;
