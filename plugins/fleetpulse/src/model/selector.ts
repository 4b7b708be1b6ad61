type Labels = ReadonlyMap<string, string>;

const REQUIREMENT =
  /^(!?)\s*([^\s=!<>(),]+)(?:\s*(==|=|!=|>|<)\s*([^\s=!<>(),]*)|\s+(in|notin)\s*\(([^()]*)\))?$/;

/**
 * Reads a Kubernetes label selector, to find the entity that a failing workload belongs to. It
 * only chooses links: the gateway decides what an entity's card shows. A bad one matches nothing.
 */
export function compileSelector(text: string): (labels: Labels) => boolean {
  const tests = text.split(/,(?![^(]*\))/).map((part) => compileRequirement(part.trim()));
  return (labels) => tests.every((test) => test(labels));
}

function compileRequirement(text: string): (labels: Labels) => boolean {
  const [, not, key, comparison, operand, membership, list] = REQUIREMENT.exec(text) ?? [];
  const operator = comparison ?? membership;
  if (key === undefined || (not && operator)) return () => false;
  const values = (operand ?? list ?? '').split(',').map((value) => value.trim());
  return (labels) => {
    const value = labels.get(key);
    const listed = value !== undefined && values.includes(value);
    switch (operator) {
      case undefined:
        return labels.has(key) !== Boolean(not);
      case '>':
        return Number(value || NaN) > Number(operand);
      case '<':
        return Number(value || NaN) < Number(operand);
      case '!=':
      case 'notin':
        return !listed;
      default:
        return listed;
    }
  };
}
