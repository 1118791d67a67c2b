"""Li and Wen's off-topic detection and its baselines: any scorer with any threshold."""
