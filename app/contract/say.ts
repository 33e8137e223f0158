import type { Language } from './desktop.ts';
import { type Catalog, fill, type Message, speakerOf } from './message.ts';
import { DESKTOP } from './messages/desktop.ts';
import { DOCTOR } from './messages/doctor.ts';
import { FUNDING } from './messages/funding.ts';
import { GATE } from './messages/gate.ts';
import { GENERAL } from './messages/general.ts';
import { HOST } from './messages/host.ts';
import { INSTALL } from './messages/install.ts';
import { LIVE_CHECK } from './messages/live-check.ts';
import { OFFPEAK } from './messages/offpeak.ts';
import { PROVIDERS } from './messages/providers.ts';
import { SANDBOX } from './messages/sandbox.ts';
import { SESSIONS } from './messages/sessions.ts';
import { STORE } from './messages/store.ts';
import { TASK_HEADER } from './messages/task-header.ts';
import { TASKS } from './messages/tasks.ts';
import { VERIFY } from './messages/verify.ts';
import { WORKSPACE } from './messages/workspace.ts';
import { ZCODE } from './messages/zcode.ts';

export const CATALOGS = [
  DESKTOP,
  DOCTOR,
  FUNDING,
  GATE,
  GENERAL,
  LIVE_CHECK,
  PROVIDERS,
  OFFPEAK,
  INSTALL,
  HOST,
  SANDBOX,
  SESSIONS,
  STORE,
  TASK_HEADER,
  TASKS,
  VERIFY,
  WORKSPACE,
  ZCODE,
];

const ALL = {
  ...DESKTOP,
  ...DOCTOR,
  ...FUNDING,
  ...GATE,
  ...GENERAL,
  ...LIVE_CHECK,
  ...PROVIDERS,
  ...OFFPEAK,
  ...INSTALL,
  ...HOST,
  ...SANDBOX,
  ...SESSIONS,
  ...STORE,
  ...TASK_HEADER,
  ...TASKS,
  ...VERIFY,
  ...WORKSPACE,
  ...ZCODE,
};
const BY_CODE: Catalog = ALL;

export const say = speakerOf(ALL);

/** For the panel and notifications: without the CLI's commands. */
export function inLanguage(message: Message, language: Language): string {
  const wording = Object.hasOwn(BY_CODE, message.code) ? BY_CODE[message.code] : undefined;
  if (!wording) return message.text;
  const template = language === 'en' ? wording.en : wording.zh;
  return fill(template, message.params, (inner) => inLanguage(inner, language));
}
