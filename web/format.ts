/** Groups the digits of the API's own text, so that no amount passes through a float. */
export function money(amount: string, currency: string): string {
  const [whole = '', fraction] = amount.split('.');
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, '\u202f').replace('-', '−');
  return `${grouped}${fraction ? `.${fraction}` : ''}\u00a0${currency}`;
}

export const words = (code: string): string => code.replaceAll('_', ' ');

export const dateAndTime = (at: string): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
