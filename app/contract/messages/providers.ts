import type { Catalog } from '../message.ts';

export const PROVIDERS = {
  'zcode-file-not-json': { en: '{file} is not valid JSON.', zh: '{file} 不是有效的 JSON。' },
  'zcode-file-shape': {
    en: '{file} has an unexpected shape at {place}.',
    zh: '{file} 的结构与预期不符（位置：{place}）。',
  },
  'zcode-file-top': { en: 'the top level', zh: '顶层' },
  'zcode-file-unreadable': { en: '{path} cannot be read ({errno}).', zh: '无法读取 {path}（{errno}）。' },
  'plan-team-only': {
    en: 'This account has only a team Coding Plan, and off-peak needs an individual one.',
    zh: '该账号只有团队版 Coding Plan，而闲时任务需要个人版。',
  },
  'plan-no-individual-key': {
    en: 'ZCode has stored no key for an individual Coding Plan. {remedy}',
    zh: 'ZCode 没有保存个人版 Coding Plan 的密钥。{remedy}',
  },
  'enter-plan-key': {
    en: 'In the ZCode App\'s model settings, add the provider "Z.ai Coding Plan" or "BigModel Coding Plan" and enter your plan\'s API key.',
    zh: '请在 ZCode 应用的模型设置中添加服务商“Z.ai Coding Plan”或“BigModel Coding Plan”，并填入套餐的 API Key。',
  },
  'zcode-file-empty': { en: '{path} is empty.', zh: '{path} 是空的。' },
  'zcode-table-unusable': {
    en: "ZCode's provider table is unusable: {cause} Reinstall the ZCode App, or update zcode-executor.",
    zh: 'ZCode 的服务商列表无法使用：{cause} 请重新安装 ZCode 应用，或更新 zcode-executor。',
  },
  'plan-incomplete': {
    en: 'The plan {plan} has a key, but no known address or models.',
    zh: '套餐 {plan} 有密钥，但地址或模型未知。',
  },
  'no-choices': { en: 'none', zh: '无' },
  'no-usable-key': { en: 'No usable API key.', zh: '没有可用的 API Key。' },
  'plan-key-not-stored': {
    en: 'ZCode is logged in, but has stored no Coding Plan key (current versions keep none).',
    zh: 'ZCode 已登录，但没有保存 Coding Plan 密钥（当前版本不再保存）。',
  },
  'plan-logged-out': {
    en: 'ZCode is not logged in, and no Coding Plan key is entered in it.',
    zh: 'ZCode 尚未登录，也没有填入 Coding Plan 密钥。',
  },
  'billing-coding-plan': { en: 'coding-plan', zh: 'Coding Plan' },
  'billing-start-plan': { en: 'start-plan', zh: 'Start Plan' },
  'billing-pay-per-use': { en: 'pay-per-use', zh: '按量付费' },
  'provider-preferred-missing': {
    en: 'The preferredProvider "{provider}" is not available.',
    zh: 'preferredProvider 指定的“{provider}”不可用。',
  },
  'provider-instead': { en: '{missed} Using {provider}.', zh: '{missed}改用 {provider}。' },
  'provider-without-plan': {
    en: 'No Coding Plan was found. Using {provider} ({billing}).',
    zh: '没有找到 Coding Plan，改用 {provider}（{billing}）。',
  },
  'provider-must-be-named': {
    en: 'To use {provider} ({billing}) instead, name it as preferredProvider in config.json.',
    zh: '如果要改用 {provider}（{billing}），请在 config.json 中把它设为 preferredProvider。',
    cli: 'For one session, use --provider.',
  },
  'provider-choices': { en: 'Available: {providers}.', zh: '可用的有：{providers}。' },
  'tier-unknown': {
    en: 'There is no tier "{name}".',
    zh: '没有“{name}”这个档位。',
    cli: 'Use --tier fast or --tier strong.',
  },
  'tier-without-model': {
    en: '{provider} has no {tier} model. Its models: {models}. Use the other tier, or name one as tiers.{tier} in config.json.',
    zh: '{provider} 没有 {tier} 档的模型。它的模型有：{models}。请改用另一个档位，或在 config.json 的 tiers.{tier} 中指定一个模型。',
  },
  'thought-unknown': {
    en: '{model} has no thought level "{wanted}". Use one of: {levels}.',
    zh: '{model} 没有“{wanted}”这个思考等级。可选的有：{levels}。',
  },
  'thought-unsupported': {
    en: '{model} has no thought level "{wanted}".',
    zh: '{model} 没有“{wanted}”这个思考等级。',
    cli: 'Leave out --thought.',
  },
  'provider-unknown': { en: 'There is no provider "{provider}".', zh: '没有“{provider}”这个服务商。' },
  'provider-lost': {
    en: "This session's provider, {provider}, has no usable key now, and a session never changes provider.",
    zh: '此会话的服务商 {provider} 现在没有可用的密钥，而会话不会更换服务商。',
  },
  'provider-restore': {
    en: 'Restore its key or login in the ZCode App, or start a new session',
    zh: '请在 ZCode 应用中恢复它的密钥或登录，或者新建一个会话。',
    cli: 'with `zcode-executor new`.',
  },
  'model-lost': {
    en: "{provider} no longer offers this session's model, {model}. Its models: {models}.",
    zh: '{provider} 不再提供此会话的模型 {model}。它的模型有：{models}。',
    cli: 'Start a new session with `zcode-executor new`.',
  },
  'secret-file-size': {
    en: '{path} must hold 32 to 4096 bytes.',
    zh: '{path} 的大小必须在 32 到 4096 字节之间。',
  },
  'secret-file-shared': {
    en: "{path} must be readable by you alone. Run: chmod 600 '{path}'",
    zh: "{path} 必须只有你本人可读。请运行：chmod 600 '{path}'",
  },
  'secret-file-unreadable': {
    en: 'The credential secret {path} cannot be read ({errno}).',
    zh: '无法读取凭据密钥文件 {path}（{errno}）。',
  },
  'secret-set-twice': {
    en: 'ZCODE_CREDENTIAL_SECRET and ZCODE_CREDENTIAL_SECRET_FILE are both set. Unset one.',
    zh: '同时设置了 ZCODE_CREDENTIAL_SECRET 和 ZCODE_CREDENTIAL_SECRET_FILE，请取消其中一个。',
  },
  'secret-differs': {
    en: '{path} is encrypted with another secret than the one given.',
    zh: '{path} 的加密密钥与所给的不同。',
  },
  'secret-needed': { en: '{path} is encrypted with a secret.', zh: '{path} 已用密钥加密。' },
  'secret-as-for-zcode': {
    en: 'Set ZCODE_CREDENTIAL_SECRET or ZCODE_CREDENTIAL_SECRET_FILE as it is set for ZCode.',
    zh: '请按 ZCode 所用的值设置 ZCODE_CREDENTIAL_SECRET 或 ZCODE_CREDENTIAL_SECRET_FILE。',
  },
  'keychain-key-differs': {
    en: "The keychain's key does not fit {path}. Log in to ZCode again.",
    zh: '钥匙串中的密钥与 {path} 不匹配。请重新登录 ZCode。',
  },
  'login-unknown-encryption': {
    en: '{path} uses an unknown encryption. Update zcode-executor.',
    zh: '{path} 使用了未知的加密方式。请更新 zcode-executor。',
  },
  'login-undecryptable': {
    en: '{path} cannot be decrypted. Log in to ZCode again.',
    zh: '无法解密 {path}。请重新登录 ZCode。',
  },
  'login-no-token': {
    en: 'ZCode has no login token. Log in to the ZCode App again.',
    zh: 'ZCode 没有登录令牌。请重新登录 ZCode 应用。',
  },
  'login-entry-not-text': { en: '{name} in {path} is not text.', zh: '{path} 中的 {name} 不是文本。' },
  'login-entry': { en: '{name} in {path}', zh: '{path} 中的 {name}' },
  'logged-out': {
    en: 'ZCode is not logged in. Log in to the ZCode App.',
    zh: 'ZCode 尚未登录。请登录 ZCode 应用。',
  },
  'login-unknown-kind': {
    en: '{path} holds an unknown kind of login. Update zcode-executor.',
    zh: '{path} 中的登录类型未知。请更新 zcode-executor。',
  },
  'keychain-unread': {
    en: "ZCode's login is encrypted with a key in the keychain, and {cause}.",
    zh: 'ZCode 的登录信息由钥匙串中的密钥加密，但{cause}。',
    cli: 'Then run `zcode-executor doctor`.',
  },
  'keychain-on-windows': {
    en: 'Windows has no tool that reads it: enter a Coding Plan API key in ZCode',
    zh: '在 Windows 上没有能读取它的工具：请在 ZCode 中填入 Coding Plan 的 API Key',
  },
  'keychain-tool-missing': {
    en: '`{tool}` is not on PATH: install it',
    zh: '在 PATH 中找不到 {tool}：请先安装',
  },
  'keychain-silent': {
    en: '`{tool}` did not answer in time: allow access when asked',
    zh: '等待 {tool} 超时：请在系统询问时允许访问',
  },
  'keychain-refused': {
    en: '`{tool}` could not read it: unlock the keychain and allow access when asked',
    zh: '无法通过 {tool} 读取：请解锁钥匙串，并在系统询问时允许访问',
  },
  'config-model-ignored': {
    en: '{key} in config.json is ignored: {provider} has no model "{model}".',
    zh: '已忽略 config.json 中的 {key}：{provider} 没有“{model}”这个模型。',
  },
  'config-thought-ignored': {
    en: 'review.thought in config.json is ignored: {model} has no level "{thought}".',
    zh: '已忽略 config.json 中的 review.thought：{model} 没有“{thought}”这个等级。',
  },
  'model-switched-off': { en: "switched off in ZCode's model settings", zh: '已在 ZCode 的模型设置中关闭' },
} as const satisfies Catalog;
