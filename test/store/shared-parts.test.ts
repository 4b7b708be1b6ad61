import { describe, expect, it } from 'vitest';
import { shareEntry, shareSubject } from '../../src/store/shared-parts.ts';
import { subject, transition } from './samples.ts';

describe('shared parts', () => {
  it('makes equal labels and verdicts one object, and changes no value', () => {
    const labelled = (id, app, message?) => ({ ...subject(id, message), labels: { app } });
    const [a, b, other] = [labelled('a', 'x'), labelled('b', 'x'), labelled('c', 'y', 'Other')].map(
      shareSubject,
    );
    expect(b.labels).toBe(a.labels);
    expect(b.verdict).toBe(a.verdict);
    expect([b, other]).toEqual([labelled('b', 'x'), labelled('c', 'y', 'Other')]);
  });

  it('shares each place between lists that differ in another', () => {
    const spanning = (...clusters) => {
      const places = clusters.map((name) => [name, ['shop']]);
      return shareEntry({ ...transition('scope:shop', { places }), seq: 1 }).places;
    };
    const [two, same, three] = [spanning('a', 'b'), spanning('a', 'b'), spanning('a', 'b', 'c')];
    expect(same).toBe(two);
    expect(three[1]).toBe(two[1]);
    expect(three).toEqual(['a', 'b', 'c'].map((name) => [name, ['shop']]));
  });
});
