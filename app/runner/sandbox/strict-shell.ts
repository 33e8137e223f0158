import type { Argv, Script } from '../base/confinement.ts';

const STRICT: Argv = ['bash', '-e', '-o', 'pipefail', '-c'];

/** A negated command, or `&&` above the last line. */
const MAY_HIDE_A_FAILURE = /^\s*!\s|&&.*\n\s*\S/m;

// `-e` passes over a failure on the left of `&&`, and over any after `!`. And with `pipefail`, `! a | grep x` succeeds
// whenever `a` fails, whatever grep found. So each such statement is followed by a test of its status, and a negated
// one runs without `pipefail`. Bash's own parser says where a statement ends. Line numbers stay as they were.
const TIGHTEN = `
rest=$1$'\\n' line=0 statement= script=
while [ -n "$rest" ]; do
  statement+=\${rest%%$'\\n'*}$'\\n' rest=\${rest#*$'\\n'} line=$((line + 1))
  "$BASH" -O extglob -n -c "{ :"$'\\n'"$statement}" 2>/dev/null || continue
  case \${statement#"\${statement%%[![:space:]]*}"} in
    '!'[[:space:]]*) script+="(set +o pipefail; $statement) && :; __line_ended \\$? $line; " ;;
    [!#]*'&&'*) script+="$statement __line_ended \\$? $line; " ;;
    *) script+=$statement ;;
  esac
  statement=
done
ended='__line_ended() { [ $1 = 0 ] || echo "Line $2 of the check exited $1." >&2; return $1; }; '
exec "$BASH" -e -o pipefail -c "$ended$script$statement" bash`;

export function strictShell({ kind, text }: Pick<Script, 'kind' | 'text'>): Argv {
  if (process.platform === 'win32') return [process.env.ComSpec ?? 'cmd.exe', '/d', '/s', '/c', `"${text}"`];
  return kind === 'check' && MAY_HIDE_A_FAILURE.test(text)
    ? ['bash', '-c', TIGHTEN, 'bash', text]
    : [...STRICT, text];
}
