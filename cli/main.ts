#!/usr/bin/env node
import module from 'node:module';

// Node has it from 22.8 on. It covers only what is loaded afterwards.
if ('enableCompileCache' in module && typeof module.enableCompileCache === 'function')
  module.enableCompileCache();

void import('./program.ts').then(({ runCli }) => runCli(process.argv.slice(2), __dirname));
