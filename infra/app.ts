import { App } from 'aws-cdk-lib';
import { ConfigError, parseConfig } from './config.ts';
import { addGiro } from './giro.ts';
import { settingsFor } from './targets.ts';

const app = new App();
try {
  addGiro(app, settingsFor(parseConfig(app.node.tryGetContext('giro')), app.node.tryGetContext('sandboxCacheUrl')));
} catch (error) {
  if (!(error instanceof ConfigError)) throw error;
  console.error(error.message);
  process.exit(1);
}
