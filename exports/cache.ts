// `giro/cache`: cache-aside with leases, on Valkey.
export { ACCESS_STRING } from '../shared/cache/access.ts';
export { type Cache, CacheUnavailable } from '../shared/cache/cache.ts';
export { CacheAside, type CacheAsideOptions, type Read } from '../shared/cache/cache-aside.ts';
export { cacheFromEnvironment } from '../shared/cache/from-environment.ts';
