import { add, clone, init, push, removeFromTop, revParse, writesOwnConfig } from '../git.ts';
import { branch, changes, checkout, fetch, rebase, symbolicRef, tag, updateRef } from '../git-shared.ts';
import type { Program, Table } from '../program.ts';
import { LOOKS } from './any-tool.ts';

/** A subcommand's short options are its own: `git commit -C` names a commit, not a folder. */
function subcommand(row: Program): Program {
  const text = `-C -c -m --message --grep -S -G -e -b -B --author --format --pretty ${row.options?.text ?? ''}`;
  return { ...row, options: { ...row.options, text } };
}

const INSPECTS = subcommand({ ...LOOKS, operands: 'name*', options: { write: '--output' } });

/** Its first operand says whether it only looks. */
function looksOr(changing: string, part: Parameters<typeof changes>[0]): Program {
  return { ...LOOKS, subcommands: { [changing]: { finish: changes(part) } } };
}

export const GIT: Table = {
  git: {
    operands: 'name*',
    options: { chdir: '-C', text: '-c', project: '--git-dir --work-tree GIT_DIR= GIT_WORK_TREE=' },
    changesFolder: true,
    subcommands: {
      [`status log show blame annotate describe shortlog whatchanged rev-list ls-files ls-tree ls-remote cat-file
        show-ref show-branch for-each-ref merge-base merge-tree name-rev diff-tree diff-index diff-files range-diff
        cherry check-ignore check-attr count-objects verify-commit verify-tag fsck var help version`]:
        INSPECTS,
      diff: { ...INSPECTS, when: { '--no-index': { operands: 'read*' } } },
      grep: subcommand({ ...LOOKS, operands: 'text name*' }),
      'rev-parse': { ...LOOKS, finish: revParse },
      branch: { ...LOOKS, options: { text: '--sort --format -C' }, finish: branch },
      tag: { ...LOOKS, options: { text: '--sort --format -m --message' }, finish: tag },
      'symbolic-ref': { ...LOOKS, options: { text: '-m' }, finish: symbolicRef },
      'update-ref': subcommand({ finish: updateRef }),
      'checkout switch': subcommand({
        options: { text: '--create --force-create --orphan' },
        finish: checkout,
      }),
      rebase: subcommand({
        options: { text: '--onto -x --exec -s --strategy -X --strategy-option' },
        finish: rebase,
      }),
      'fetch pull': subcommand({ options: { text: '--depth -j -X' }, finish: fetch }),
      'filter-branch filter-repo fast-import': subcommand({ finish: changes('refs') }),
      replace: { finish: changes('refs'), when: { '-l --list': { ...LOOKS, finish: undefined } } },
      remote: {
        ...LOOKS,
        subcommands: {
          'add remove rm rename set-url set-head set-branches prune': { finish: changes('config') },
          update: { changesFolder: true },
        },
      },
      reflog: looksOr('expire delete drop', 'history'),
      gc: { when: { '--prune': { finish: changes('history') } } },
      prune: { finish: changes('history'), when: { '-n': { ...LOOKS, finish: undefined } } },
      repack: { when: { '-d': { finish: changes('history') } } },
      maintenance: { subcommands: { 'start stop register unregister': { finish: changes('config') } } },
      lfs: {
        subcommands: {
          'install uninstall update': { finish: changes('config') },
          prune: { finish: changes('history') },
          migrate: { when: { 'import export': { finish: changes('refs') } } },
        },
      },
      submodule: {
        ...LOOKS,
        subcommands: {
          add: subcommand({ operands: 'name write' }),
          'init update foreach': { changesFolder: true },
          'deinit sync set-url': { finish: changes('config') },
        },
      },
      stash: subcommand({
        finish: changes('stash'),
        subcommands: { 'list show create': { ...LOOKS, finish: undefined } },
      }),
      notes: subcommand({
        ...looksOr('add append copy edit merge remove prune', 'refs'),
        options: { text: '--ref' },
      }),
      clean: { when: { '-n': LOOKS } },
      config: {
        ...LOOKS,
        operands: 'text*',
        options: { name: '-f --file', text: '--type --default' },
        finish: writesOwnConfig,
      },
      clone: subcommand({
        ...LOOKS,
        operands: 'name write',
        options: {
          text: '--branch --depth -o --origin --filter -j --reference',
          write: '--separate-git-dir',
        },
        finish: clone,
      }),
      init: subcommand({ operands: 'write', options: { text: '--initial-branch' }, finish: init }),
      worktree: {
        finish: changes('worktrees'),
        subcommands: {
          list: { ...LOOKS, finish: undefined },
          add: subcommand({ operands: 'write text' }),
          remove: { operands: 'remove' },
          move: { operands: 'remove write' },
        },
      },
      archive: { ...LOOKS, options: { write: '-o --output', text: '--prefix --format' } },
      'format-patch': { options: { write: '-o --output-directory --output' }, when: { '--stdout': LOOKS } },
      bundle: { ...LOOKS, subcommands: { create: { operands: 'write text*' } } },
      'checkout-index': { options: { write: '--prefix' } },
      apply: { options: { project: '--directory' }, when: { '--check --stat --numstat': LOOKS } },
      rm: {
        operands: 'remove*',
        finish: removeFromTop,
        when: { '--cached -n --dry-run': { operands: 'name*' } },
      },
      mv: { operands: 'source* target', transfers: 'move' },
      add: { operands: 'read*', finish: add },
      push: { operands: 'text*', finish: push },
      '*': subcommand({}),
    },
  },
};
