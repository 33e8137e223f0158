import type { Catalog } from '../message.ts';

export const FUNDING = {
  'plan-quota-spent': {
    en: "The plan's quota is used up (code {code}). The changes so far are kept: go on when it is renewed. The provider says: {said}",
    zh: '套餐额度已用完（代码 {code}）。已有的改动都还在，额度恢复后可以继续。服务商的说明：{said}',
  },
  'plan-too-many-turns': {
    en: 'The plan allows no more turns at once (code {code}). Go on when another has ended. The provider says: {said}',
    zh: '已达到套餐的并发上限（代码 {code}）。请等其他任务结束后再继续。服务商的说明：{said}',
  },
  'plan-no-balance': {
    en: 'The account has no balance or plan left (code {code}). Renew it, then go on. The provider says: {said}',
    zh: '账户余额不足或没有可用套餐（代码 {code}）。请续费后再继续。服务商的说明：{said}',
  },
  'plan-does-not-cover': {
    en: 'The plan has expired or does not cover this model (code {code}). Check the subscription. The provider says: {said}',
    zh: '套餐已过期或不包含该模型（代码 {code}）。请检查订阅。服务商的说明：{said}',
  },
  'start-plan-no-login': {
    en: 'Start Plan runs on the ZCode login. {cause}',
    zh: 'Start Plan 需要 ZCode 的登录状态。{cause}',
  },
  'start-plan-no-entry': {
    en: 'This ZCode has no Start Plan entry ({id}). Update the ZCode App.',
    cli: 'Or send without --start-plan to use plan quota.',
    zh: '这个版本的 ZCode 没有 Start Plan 条目（{id}）。请更新 ZCode App。',
  },
  'start-plan-no-model': {
    en: 'Start Plan does not serve {model}, only {served}.',
    cli: 'Make a session with one of those (`zcode-executor new --tier fast`), or send without --start-plan to use plan quota.',
    zh: 'Start Plan 不支持 {model}，只支持 {served}。',
  },
  'start-plan-captcha': {
    en: 'Start Plan asked for a captcha, which only the ZCode App can answer ({said}).',
    cli: 'Use the App, or send without --start-plan to use plan quota.',
    zh: 'Start Plan 要求输入验证码，这只能在 ZCode App 中完成（{said}）。',
  },
  'start-plan-spent': {
    en: 'Start Plan has no quota left ({said}).',
    cli: 'Wait until it is renewed, or send without --start-plan to use plan quota.',
    zh: 'Start Plan 的额度已用完（{said}）。',
  },
  'offpeak-needs-idle': {
    en: 'An off-peak dispatch needs an idle session, and {id} has work.',
    cli: 'Wait for it, run `zcode-executor cancel {id}`, or use a new session and worktree.',
    zh: '闲时任务需要空闲的会话，而 {id} 还有未完成的工作。',
  },
  'offpeak-holds-session': {
    en: 'An off-peak dispatch holds session {id}.',
    cli: 'Wait with `zcode-executor follow {id}`, run `zcode-executor cancel {id}`, or use a new session and worktree.',
    zh: '会话 {id} 正被一个闲时任务占用。',
  },
  'nothing-to-resume': {
    en: 'Session {id} has no interrupted dispatch.',
    cli: 'See `zcode-executor status {id}`.',
    zh: '会话 {id} 没有被中断的工作。',
  },
  'no-offpeak-to-resume': {
    en: 'Session {id} has no interrupted off-peak dispatch.',
    cli: 'See `zcode-executor status {id}`.',
    zh: '会话 {id} 没有被中断的闲时任务。',
  },
  'steer-queued': {
    en: '{why} The message was queued as a turn of its own.',
    zh: '{why}这条消息已排队，将作为单独的一轮运行。',
  },
  'steer-queued-on-plan': {
    en: '{why} The message was queued as a turn of its own, on plan quota.',
    zh: '{why}这条消息已排队，将作为单独的一轮运行，并使用套餐额度。',
  },
  'steer-offpeak-not-running': {
    en: '{why} A steer can only join a running off-peak turn, and was not sent as a paid one.',
    cli: 'Steer while that turn runs: see the Off-peak line of `zcode-executor status {id}`.',
    zh: '{why}插话只能加入正在运行的闲时回合，没有改用付费额度发送。',
  },
  'steer-offpeak-over': {
    en: '{why} A steer can only join a running off-peak turn, and was not sent as a paid one.',
    cli: 'Send it with --offpeak for a new ticket, or with no flag to use plan quota.',
    zh: '{why}插话只能加入正在运行的闲时回合，没有改用付费额度发送。',
  },
  'steer-missed-offpeak-turn': {
    en: 'This steer missed its off-peak turn, and was not sent as a paid one.',
    zh: '这条插话错过了它的闲时回合，没有改用付费额度发送。',
  },
  'ticket-take-in-doubt': {
    en: '{cause} The service may have counted a ticket all the same.',
    cli: 'Check `zcode-executor quota` first.',
    zh: '{cause}服务端可能仍然计入了一个号。',
  },
  'ticket-unsettled': {
    en: 'Off-peak ticket {ticketId} is not settled ({error}). It lapses by itself.',
    cli: '`zcode-executor cancel {id}` tries again.',
    zh: '闲时号 {ticketId} 尚未结算（{error}）。它会自行失效。',
  },
  'ticket-record-lost': {
    en: "This dispatch's offpeak.json is missing or damaged, so its ticket is unknown. Send it again.",
    zh: '这个任务的 offpeak.json 丢失或已损坏，无法确定它的号。请重新发送。',
  },
  'ticket-given-up': {
    en: 'The off-peak ticket was given up before its turn. Send again.',
    zh: '闲时号在轮到它之前已被放弃。请重新发送。',
  },
  'tickets-spent': {
    en: "All {count} off-peak tickets of this dispatch are spent (the last one: {loss}). The worktree's changes are kept.",
    cli: 'To go on, send again when `zcode-executor quota` allows, or send without --offpeak to use plan quota.',
    zh: '这个任务的 {count} 个闲时号都已用完（最后一个：{loss}）。工作树中的改动都还在。',
  },
  'ticket-not-retaken': {
    en: "The off-peak ticket was lost ({loss}), and no other could be taken. {cause} The worktree's changes are kept.",
    zh: '闲时号已失效（{loss}），且无法再取一个。{cause}工作树中的改动都还在。',
  },
} as const satisfies Catalog;
