import * as general from './general.ts';
import * as now from './now.ts';
import * as session from './session.ts';
import * as setup from './setup.ts';
import * as task from './task.ts';

export const en = { ...general.en, ...now.en, ...session.en, ...setup.en, ...task.en };
export const zh = { ...general.zh, ...now.zh, ...session.zh, ...setup.zh, ...task.zh };
