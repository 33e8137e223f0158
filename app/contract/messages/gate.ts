import type { Catalog } from '../message.ts';

export const GATE = {
  'path-outside': { en: '{path} is outside the worktree', zh: '{path} 在工作树之外' },
  'path-unresolved': { en: 'where {path} leads cannot be told', zh: '无法确定 {path} 指向哪里' },
  'path-not-named': { en: '{tool} names no path that can be checked', zh: '{tool} 没有给出可以检查的路径' },
  'path-is-ours': { en: '{path} belongs to zcode-executor itself', zh: '{path} 属于 zcode-executor 自身' },
  'path-steers': { en: '{path} steers the gate or git', zh: '{path} 会影响审批或 git 的行为' },
  'runs-own-cli': {
    en: 'it runs zcode-executor, which answers these requests',
    zh: '它会运行 zcode-executor，而这些请求正是由后者来答复的',
  },
  'stops-own-host': { en: 'it stops zcode-executor itself', zh: '它会终止 zcode-executor 自身' },
  'holds-known-secret': {
    en: 'the request holds one of your API keys or login tokens',
    zh: '请求里含有你的 API 密钥或登录令牌',
  },
  'secret-leaves': {
    en: '{secret} would go to the network through {sender}',
    zh: '{secret} 会通过 {sender} 发送到网络',
  },
  'secret-environment': { en: 'the environment', zh: '环境变量' },
  'secret-credential': { en: 'a credential', zh: '一份凭据' },
  'secret-token-from': { en: 'a token from {program}', zh: '来自 {program} 的令牌' },
  'command-too-long': { en: 'it is over 100 KB, too long to analyse', zh: '内容超过 100 KB，太长，无法分析' },
  'command-too-tangled': {
    en: 'it nests, expands or runs too much to analyse',
    zh: '嵌套、展开或执行的内容太多，无法分析',
  },
  'git-shared-stash': {
    en: 'it uses the git stash, which all your worktrees share',
    zh: '它会使用 git stash，而 stash 由你的所有工作树共用',
  },
  'git-shared-config': {
    en: "it changes git's config or remotes, which all your worktrees share",
    zh: '它会修改 git 的配置或远程仓库，而这些由你的所有工作树共用',
  },
  'git-shared-refs': {
    en: 'it changes branches, tags or other refs, which all your worktrees share',
    zh: '它会修改分支、标签或其他引用，而这些由你的所有工作树共用',
  },
  'git-shared-history': {
    en: 'it deletes reflogs or objects, from which lost work in any of your worktrees could be recovered',
    zh: '它会删除 reflog 或对象，而你的任何工作树都可能要靠它们找回丢失的工作',
  },
  'git-shared-worktrees': {
    en: "it changes your repository's list of worktrees",
    zh: '它会改动你的仓库的工作树列表',
  },
  'git-other-branch': {
    en: "it moves {name}, which is not this worktree's branch",
    zh: '它会移动 {name}，而那不是这个工作树的分支',
  },
  'git-enters-branch': {
    en: 'it switches to your branch {name}, which the next commit or reset would move',
    zh: '它会切换到你的分支 {name}，之后的提交或 reset 都会移动该分支',
  },

  'review-ordinary': { en: 'ordinary work', zh: '常规操作' },
  'jev-passed': { en: 'Jev found none of its five risks', zh: 'Jev 没有发现它所检查的五类风险' },
  'review-too-long': {
    en: 'the action is over {limit} characters, too long to review whole',
    zh: '该操作超过 {limit} 个字符，太长，无法完整审查',
  },
  'review-no-reason': { en: 'the review gave no reason', zh: '审查没有给出理由' },
  'review-cut-off': {
    en: 'the review was cut off; if this recurs, raise review.slowMaxTokens',
    zh: '审查的回复被截断了；如果反复出现，请调大 review.slowMaxTokens',
  },
  'review-unclear': { en: 'the review gave no clear verdict', zh: '审查没有给出明确的结论' },
  'review-threw': { en: 'the review failed: {cause}', zh: '审查失败：{cause}' },
  'review-timed-out': { en: 'no answer within {ms} ms', zh: '{ms} 毫秒内没有回应' },

  'project-ungated': {
    en: '{path} {fault}, and ZCode could then act without asking the gate. Correct or remove the file or, if you trust it, add {repository} to "trustedProjects" in zcode-executor\'s config.json.',
    zh: '{path} {fault}，ZCode 因此可能不经审批就执行操作。请修正或删除该文件；如果你信任它，请把 {repository} 加入 zcode-executor 的 config.json 中的 "trustedProjects"。',
  },
  'project-pre-approves': { en: 'pre-approves tools ({setting})', zh: '预先批准了工具（{setting}）' },
  'project-starts-mcp': { en: 'starts MCP servers ({setting})', zh: '会启动 MCP 服务器（{setting}）' },
  'project-loads-plugins': {
    en: 'loads plugins that can start MCP servers ({setting})',
    zh: '会加载能启动 MCP 服务器的插件（{setting}）',
  },
  'project-odd-file': { en: 'is not a regular file of at most 1 MiB', zh: '不是 1 MiB 以内的普通文件' },
  'project-unreadable': {
    en: 'cannot be read ({errno}), so it may pre-approve tools',
    zh: '无法读取（{errno}），其中可能预先批准了工具',
  },
  'project-not-json': {
    en: 'is not valid JSON in UTF-8, so it may pre-approve tools',
    zh: '不是有效的 UTF-8 JSON，其中可能预先批准了工具',
  },
} as const satisfies Catalog;
