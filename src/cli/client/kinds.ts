/** `--kind`, with the kinds that a gateway's configuration adds to the built-in ones. */

import { InvalidArgumentError } from 'commander';
import { messageOf } from '../../model/errors.ts';
import { parseKinds, selects, type KindChoice, type Selection } from './selection.ts';

interface CustomKind extends KindChoice {
  /** As it was typed: `Rollout` or `Rollout.argoproj.io`. */
  custom: string;
}

type Subject = Parameters<typeof selects>[1];

const CUSTOM = /^([A-Z][A-Za-z\d]*)(?:\.[a-z\d][-a-z\d]*)*$/;

export function parseKindList(text: string): KindChoice[] {
  return text.split(',').flatMap((part): KindChoice[] | CustomKind => {
    const word = part.trim();
    try {
      return parseKinds(word);
    } catch (error) {
      const objectKind = CUSTOM.exec(word)?.[1];
      if (objectKind !== undefined) return { kind: 'WORKLOAD', objectKind, custom: word };
      throw new InvalidArgumentError(
        `${messageOf(error)} Write any other as its manifest does: Rollout, or Rollout.argoproj.io.`,
      );
    }
  });
}

function isCustom(choice: KindChoice): choice is CustomKind {
  return 'custom' in choice;
}

/** As `selects`, and in the API group of a kind that names one. */
export function isSelected(selection: Selection, subject: Subject): boolean {
  const inGroup = (choice: KindChoice) =>
    !isCustom(choice) || !choice.custom.includes('.') || subject.id.split('/')[2] === choice.custom;
  return selects({ ...selection, kinds: selection.kinds?.filter(inGroup) }, subject);
}

/** Nothing else can tell a custom kind from a typo, so one match must not hide its absence. */
export function absentKindsOf({ kinds = [] }: Selection, subjects: readonly Subject[]): string[] {
  if (subjects.length === 0) return [];
  return kinds
    .filter(isCustom)
    .filter((kind) => !subjects.some((one) => isSelected({ targets: [], kinds: [kind] }, one)))
    .map(({ custom }) => `Nothing of the kind ${custom} matches.`);
}
