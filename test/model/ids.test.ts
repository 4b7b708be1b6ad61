import { expect, it } from 'vitest';
import { addonId, clusterNameOfId, partsOfId, selectorScopeId } from '../../src/model/ids.ts';

it.each(['plain', 'arn:aws:eks:cluster/a', '100%', '%2F', '%252F/'])(
  'reads %s back from an id',
  (name) => {
    expect(partsOfId(addonId(name, name))).toEqual([name, name]);
    expect(clusterNameOfId(addonId(name, 'dns'))).toBe(name);
    expect(clusterNameOfId(selectorScopeId(name))).toBeUndefined();
  },
);
