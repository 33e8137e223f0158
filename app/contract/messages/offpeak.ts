import type { Catalog } from '../message.ts';

export const OFFPEAK = {
  'offpeak-unavailable': {
    en: 'The off-peak service is unavailable ({actual}).',
    zh: '闲时服务暂不可用（{actual}）。请稍后重试。',
    cli: 'Try again later, or send without --offpeak to use plan quota.',
  },
  'offpeak-changed': {
    en: 'The off-peak interface may have changed ({actual}).',
    zh: '闲时接口可能已变更（{actual}）。请更新 zcode-executor 和 ZCode 应用。',
    cli: 'Update zcode-executor and the ZCode App, or send without --offpeak to use plan quota.',
  },
  'offpeak-redirect': { en: 'HTTP {status}, a redirect', zh: 'HTTP {status}，重定向' },
  'offpeak-not-entitled': {
    en: 'This account has no off-peak entitlement ({actual}).',
    zh: '该账号没有闲时权益（{actual}）。闲时任务需要个人版 Coding Plan。',
    cli: 'Off-peak needs an individual Coding Plan: check the subscription, or send without --offpeak to use plan quota.',
  },
  'offpeak-used-up': {
    en: "Today's off-peak tickets are used up.",
    zh: '今天的闲时任务号已用完，请明天再试。',
    cli: 'Try again tomorrow, or send without --offpeak to use plan quota.',
  },
  'offpeak-used-up-until': {
    en: "Today's off-peak tickets are used up.",
    zh: '今天的闲时任务号已用完，请在 {time}（本地时间）之后再试。',
    cli: 'Try again after {time} (local time), or send without --offpeak to use plan quota.',
  },
  'offpeak-login-refused': {
    en: 'The off-peak service refused the login ({actual}). Log in again in the ZCode App.',
    zh: '闲时服务拒绝了当前登录（{actual}）。请在 ZCode 应用中重新登录。',
  },
  'offpeak-field-differs': {
    en: 'HTTP {status}, but `{field}` is missing or has another form',
    zh: 'HTTP {status}，但 {field} 缺失或格式不同',
  },
  'offpeak-no-reply': { en: 'no reply in {seconds} s', zh: '{seconds} 秒内没有回应' },
  'offpeak-no-entry': {
    en: 'ZCode has no usable off-peak entry {provider}',
    zh: 'ZCode 没有可用的闲时条目 {provider}',
  },
  'offpeak-model-unserved': {
    en: 'Off-peak does not serve {model}, only {models}.',
    zh: '闲时任务不支持 {model}，只支持 {models}。',
    cli: 'Make a session with one of those (`zcode-executor models`), or send without --offpeak to use plan quota.',
  },
  'offpeak-bad-origin': {
    en: 'ZCODE_EXECUTOR_OFFPEAK_ORIGIN must be an origin with no path: https://…, or http:// on 127.0.0.1, localhost or [::1]. Correct it, or unset it to use the real service.',
    zh: 'ZCODE_EXECUTOR_OFFPEAK_ORIGIN 必须是不带路径的地址：https://…，或 127.0.0.1、localhost、[::1] 上的 http://。请改正它，或取消它以使用正式服务。',
  },
  'offpeak-entry-missing': {
    en: 'no entry {provider}, or no revision',
    zh: '没有 {provider} 条目，或缺少版本号',
  },
  'offpeak-entry-differs': {
    en: 'mode {mode} at {address}, with {count} models',
    zh: '模式为 {mode}，地址为 {address}，有 {count} 个模型',
  },
  'offpeak-fake-ticket-known': {
    en: 'a ticket that does not exist is {state}',
    zh: '一个不存在的号，状态却是 {state}',
  },
  'offpeak-closed': {
    en: 'Off-peak is not open to this account ({actual}).',
    zh: '闲时任务未对该账号开放（{actual}）。',
  },
  'offpeak-probe-failed': { en: 'the turn failed with {code}: {cause}', zh: '试运行以 {code} 失败：{cause}' },
  'offpeak-probe-unstarted': { en: 'the turn did not start', zh: '试运行没有开始' },
  'offpeak-probe-succeeded': { en: 'the turn succeeded', zh: '本应被拒绝的试运行却成功了' },
  'offpeak-probe-refused': { en: 'ZCode refused the turn: {cause}', zh: 'ZCode 拒绝了试运行：{cause}' },
  'offpeak-probe-unended': {
    en: 'the turn did not end in {seconds} s',
    zh: '试运行在 {seconds} 秒内没有结束',
  },
  'offpeak-uncounted': {
    en: '{path} could not be read, so its tickets are not counted: {cause}',
    zh: '无法读取 {path}，其中的号没有计入：{cause}',
  },
  'offpeak-through-proxy': { en: '{cause}, through the proxy {url}', zh: '{cause}，经由代理 {url}' },
} as const satisfies Catalog;
