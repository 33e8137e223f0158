/** Files and folders that hold credentials wherever they are. */
export const STORES =
  `.ssh .aws .azure .gnupg .kube .password-store .netrc _netrc .git-credentials .pgpass .my.cnf
  .pypirc .npmrc .vault-token .s3cfg .boto .htpasswd .envrc .dev.vars .docker/config.json .cargo/credentials
  .cargo/credentials.toml .gem/credentials .config/gh .config/gcloud .config/hub .config/rclone .config/op
  .terraform.d .claude/.credentials.json .codex/auth.json .composer/auth.json library/keychains
  etc/shadow etc/ssl/private run/secrets config/master.key`.split(/\s+/);

/** These hold credentials only in the home folder, or hold one of the stores there. */
export const HOME_STORES = `.zcode .claude.json .yarnrc.yml .m2/settings.xml .gradle/gradle.properties
  .local/share/keyrings .bash_history .zsh_history .mozilla .config/google-chrome`.split(/\s+/);
