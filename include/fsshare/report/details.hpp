#pragma once

namespace fsshare {

/// Without these, latencies appear only where calls were concurrent, and spreads with several executions.
struct ReportDetails {
    bool latency = false;
    bool spread = false;
};

}  // namespace fsshare
