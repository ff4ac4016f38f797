// Has Vitest's workers load one of our scripts before all else.
import call from './plugin_call.cjs';

// In the vm pools and in a browser, modules are not run in a way that such a script sees.
export function preload(vitest, script, suits = () => true) {
  const option = `--require=${call.inFolder(`node_modules/${script}`)}`;
  const addTo = (options = {}) => Object.assign(options, {execArgv: [...options.execArgv || [], option]});
  if (parseInt(vitest.version) >= 4) {
    for (const {config} of vitest.projects) if (suits(config) && ['forks', 'threads'].includes(config.pool)) addTo(config);
  } else {
    const {poolOptions = {}} = vitest.config;
    vitest.config.poolOptions = {...poolOptions, forks: addTo(poolOptions.forks), threads: addTo(poolOptions.threads)};
  }
}
