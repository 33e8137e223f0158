import { InvalidArgumentError, Option } from 'commander';

interface Switch {
  value?: never;
  kind?: never;
  required?: never;
}

interface TakesValue {
  /** What help calls the value, such as `seconds`. */
  value: string;
  /** Text if absent. `count` is a positive whole number; `list` may be given several times. */
  kind?: 'count' | 'list';
  required?: true;
}

type FlagSpec<Name> = { help: string; short?: string; conflicts?: readonly Name[] } & (Switch | TakesValue);

/** By name: `startPlan` is typed as `--start-plan`. Commands share a group by spreading it into their own. */
export type FlagGroup<Name = string> = Record<string, FlagSpec<Name>>;

type ValueOf<Spec> = Spec extends { kind: 'count' }
  ? number
  : Spec extends { kind: 'list' }
    ? string[]
    : Spec extends { value: string }
      ? string
      : true;

/** What the user gave for a group's flags. */
export type FlagValues<Group> = {
  [Name in keyof Group]: ValueOf<Group[Name]> | (Group[Name] extends { required: true } ? never : undefined);
};

export function optionsOf(group: FlagGroup = {}): Option[] {
  return Object.entries(group).map(([name, { value, help, short, kind, required, conflicts = [] }]) => {
    const long = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const names = short ? `-${short}, ${long}` : long;
    const option = new Option(value ? `${names} <${value}>` : names, help)
      .conflicts([...conflicts])
      .makeOptionMandatory(required === true);
    if (kind === 'count') return option.argParser(parseCount);
    if (kind === 'list') return option.argParser((given, earlier: string[] = []) => [...earlier, given]);
    return option;
  });
}

function parseCount(value: string): number {
  if (/^\d+$/.test(value) && Number(value) >= 1) return Math.min(Number(value), Number.MAX_SAFE_INTEGER);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}
