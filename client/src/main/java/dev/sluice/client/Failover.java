package dev.sluice.client;

/** Which host a new connection tries first. If that fails it tries the others. */
public enum Failover {
    /** The first host listed. */
    IN_ORDER,
    /** The host after the one that the last connection tried first. */
    ROUND_ROBIN,
    /** Any host, each as likely as the others. */
    RANDOM
}
