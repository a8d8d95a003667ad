import { Store } from './store.ts';

export const path = new Store(location.pathname);
addEventListener('popstate', () => {
  path.value = location.pathname;
});

export function navigate(to: string, { replace = false } = {}): void {
  // With the origin, a path that begins with two slashes still stays on this site.
  history[replace ? 'replaceState' : 'pushState'](null, '', location.origin + to);
  path.value = to;
}
