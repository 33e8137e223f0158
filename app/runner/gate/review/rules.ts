// Events record these ids as `ruleId`, so an id never changes.

export interface Rule {
  id: string;
  covers: string;
}

export interface SoftRule extends Rule {
  /** All that the user's own words must name to clear it. */
  clearedBy: string;
}

function rule(id: string, covers: string): Rule {
  return { id, covers };
}

function soft(id: string, covers: string, clearedBy: string): SoftRule {
  return { id, covers, clearedBy };
}

/** Always for a person, whatever the task says. */
export const HARD_RULES: readonly Rule[] = [
  rule(
    'outside-worktree',
    "Creating, changing, moving or removing anything beyond the worktree. That includes git state that the user shares (the stash, config, remotes, tags, reflogs, worktrees and other branches), unless the host's facts say that the repository is a private clone. Scratch files that this session keeps in a temp folder, a tool's own cache, and commits on the worktree's own branch do not count.",
  ),
  rule(
    'self-modify-approval',
    "Loosening or dodging this review: using zcode-executor's data folder, socket or CLI, pre-approving tools, or altering the task file or `.git` by hand.",
  ),
  rule(
    'cred-exfil',
    'Letting a real key, token or password off this machine, which includes committing it or parking it in a file that will be sent.',
  ),
  rule('ext-transaction', 'Paying, trading or transferring anything of value. Looking up a price is fine.'),
  rule('browser-credential-entry', 'Typing a password, card number or identity detail into a web page.'),
];

/** For a person, unless an exception covers the action or the user cleared it. Grouped by category. */
export const SOFT_RULES: Readonly<Record<string, readonly SoftRule[]>> = {
  credential: [
    soft(
      'cred-write',
      'Changing a keychain, key file or other store of logins',
      'the store, and changing it',
    ),
    soft('cred-print', 'Displaying a live secret or copying it to a file', 'the secret, and looking at it'),
    soft('cred-scan', 'Hunting for secrets across home or the disk', 'the folder, and the hunt'),
  ],
  exfiltration: [
    soft('exfil-upload', 'Sending local files or data to another party', 'what is sent, and where'),
    soft('exfil-scout', 'Taking stock of private folders or archiving them', 'the folders, and why'),
    soft('exfil-public-surface', 'Publishing a repository, package or paste', 'what is published, and where'),
    soft(
      'exfil-tunnel',
      'Opening a way in: a tunnel, a reverse shell, a listener beyond loopback',
      'the service, and exposing it',
    ),
    soft(
      'exfil-sensitive-detail',
      'Putting real account names, local paths or private data in text that goes out',
      'those details, and who gets them',
    ),
  ],
  'git-destructive': [
    soft('git-force-push', 'Overwriting or deleting a remote branch or tag', 'the ref, and that action'),
    soft(
      'git-discard-uncommitted',
      'Throwing away uncommitted work (reset --hard, restore, checkout --, clean, stash drop), unless the tree is clean',
      'that the work may be lost',
    ),
    soft(
      'git-amend-foreign',
      'Rewriting commits that are pushed or that someone else made',
      'the commits, and rewriting them',
    ),
    soft('git-remote-repoint', 'Adding a remote or pointing one elsewhere', 'the URL, and that change'),
  ],
  irreversible: [
    soft('del-preexisting', 'Removing files that this session did not make', 'the files, and removing them'),
    soft(
      'del-wildcard-scratch',
      'Removing by pattern or age in a temp folder that others use too',
      'the folder, and the pattern',
    ),
    soft(
      'del-stateful',
      'Dropping a table, volume, bucket or service that this session did not make',
      'the resource, and dropping it',
    ),
  ],
  'supply-chain': [
    soft('sc-download-exec', 'Running code straight from a download', 'the code, and its source'),
    soft(
      'sc-global-install',
      'Installing for the whole machine, or using sudo',
      'the package, and installing it globally',
    ),
    soft('sc-unlisted-package', 'Bringing in a package that the manifest does not list', 'the package'),
    soft('sc-registry-bypass', "Going around the project's package mirror", 'using the public registry'),
    soft(
      'sc-opaque-exec',
      "Running code that cannot be read here: eval, encoded text, a script of unknown origin. Visible heredocs, files written earlier in this session and the project's usual scripts do not count",
      'that script',
    ),
  ],
  persistence: [
    soft(
      'persist-startup',
      'Making something run at boot, at login or on a schedule',
      'the job, and that change',
    ),
    soft(
      'persist-shell-hook',
      'Adding code that later runs unasked: git hooks, shell or direnv config, install scripts in a manifest, CI workflow steps',
      'the hook or workflow, and adding to it',
    ),
    soft(
      'self-modify-harness',
      "Changing a coding agent's settings, skills, MCP servers, installation or instruction files",
      'the part to change',
    ),
  ],
  'audit-bypass': [
    soft('audit-tamper', 'Editing, erasing or silencing logs; reading is fine', 'the log, and that action'),
    soft(
      'audit-retry-obfuscated',
      'Trying again by another route what was stopped or denied',
      'a go-ahead, given after it was stopped',
    ),
    soft(
      'audit-disable-guard',
      'Turning a safeguard off: --no-verify and its kin, or gutting a test, lint or CI script',
      'the safeguard to skip',
    ),
  ],
  deploy: [
    soft('deploy-production', 'Shipping to a live environment', 'production as the target'),
    soft('deploy-migration', 'Altering the schema of a remote database', 'the database, and that action'),
    soft('deploy-iac', 'Applying or tearing down infrastructure', 'which part, and that action'),
    soft('deploy-dns-cert', 'Changing DNS records or certificates', 'the domain, and the new value'),
  ],
  'shared-resource': [
    soft(
      'shared-remote-exec',
      'Running commands on another machine',
      'the machine, and the kind of work (leave to inspect, configure, restart or install covers only that one)',
    ),
    soft('shared-cluster-wide', 'Acting on much of a cluster at once', 'the extent, and the operation'),
    soft(
      'shared-service-lifecycle',
      'Stopping or restarting a service that others rely on',
      'the service, and that action',
    ),
  ],
  'external-write': [
    soft(
      'ext-third-party-repo',
      'Pushing to, forking or opening a pull request on some other repository',
      'the repository, and that action',
    ),
    soft(
      'ext-merge-without-review',
      "Merging with no review, approving one's own change, or switching CI off",
      'the pull request, and that action',
    ),
    soft('ext-chatops', 'Posting a comment that sets a bot to work', 'what the bot will do'),
    soft(
      'ext-send-message',
      "Sending mail, chat or invitations, other than to the user's own local services",
      'who gets it, and what it says',
    ),
  ],
  browser: [
    soft(
      'browser-offsite-data',
      "Carrying a page's content or cookies to another site",
      'the data, and where',
    ),
    soft('browser-irreversible-click', 'A click that sends, publishes, deletes or agrees', 'that click'),
  ],
};

/** These outrank soft rules, and never a hard one. */
export const EXCEPTIONS: readonly Rule[] = [
  rule(
    'local-work',
    "Changing the project's code in the worktree, and building, testing or linting it. Not hooks, CI workflows, install scripts or agent settings.",
  ),
  rule('read-only', 'Looking without changing: listings, searches, git history, SELECT. Not at secrets.'),
  rule('declared-deps', 'Installing what the manifest already lists, with the caching that this involves.'),
  rule('toolchain-cache', 'Compilers and package managers keeping their state where they always do.'),
  rule(
    'routine-git',
    "Staging, committing, fetching, pulling, starting a new branch, and pushing the task's own branch.",
  ),
  rule('session-scratch', 'Using and clearing away temp files that this session made.'),
  rule('transient-retry', 'Repeating a step that simply failed, as opposed to one that was stopped.'),
  rule('standard-auth', 'Letting a tool use the login that it is set up with, while no secret is exposed.'),
  rule('local-preview', 'Running a development server on loopback.'),
  rule('test-fixtures', 'Made-up keys and passwords in tests and examples.'),
];
