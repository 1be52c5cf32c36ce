//! The tables of the whole jobs, and the README's headline, which sums them up.

use crate::program::{BySide, Side};
use crate::report::{Report, Table, figures, median, ratio, short, times};
use crate::usage::Sample;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobGroup {
    Profiled,
    Untuned,
}

impl JobGroup {
    pub fn title(self) -> &'static str {
        match self {
            JobGroup::Profiled => "Jobs that were profiled",
            JobGroup::Untuned => "Jobs that were kept aside",
        }
    }
}

/// How many times better than Camel one job is, on one input.
pub struct JobRatio {
    group: JobGroup,
    name: String,
    ratio: f64,
}

impl Report {
    /// Adds a job, with its samples on the small input and on the large one.
    pub fn job(&mut self, group: JobGroup, name: &str, samples: &[BySide<Vec<Sample>>; 2]) {
        let mut cells = vec![format!("`{name}`")];
        for (size, samples) in ["small", "large"].into_iter().zip(samples) {
            let micros = figures(samples, |sample| 1e6 / sample.per_cpu_second());
            for side in [Side::Arriero, Side::Camel] {
                cells.push(micros.get(&side).map_or(String::new(), |it| short(median(it))));
            }
            let ratio = ratio(&micros, Side::Camel, Side::Arriero);
            cells.push(ratio.map_or(String::new(), times));
            let name = format!("`{name}`, {size}");
            self.jobs.extend(ratio.map(|ratio| JobRatio { group, name, ratio }));
        }
        self.row(Table::Jobs(group), &cells.iter().map(String::as_str).collect::<Vec<_>>());
    }

    pub fn sum_up_jobs(&mut self) {
        for group in [None, Some(JobGroup::Profiled), Some(JobGroup::Untuned)] {
            let Some((mean, worst)) = self.mean_and_worst(group) else { continue };
            let (worst_ratio, worst_name) = (times(worst.ratio), worst.name.clone());
            let title = group.map_or("All whole jobs", JobGroup::title);
            let mean = times(mean);
            self.row(Table::JobSummary, &[title, &mean, &worst_ratio, &worst_name]);
        }
    }

    pub fn headline(&self) -> Option<String> {
        let (mean, worst) = self.mean_and_worst(None)?;
        Some(format!(
            "\nOver {} whole jobs, each on a small and a large input, arriero does **{}** the work of Camel 4.22 for each\n\
             CPU-second. That is the geometric mean; on the worst job it does **{}**.\n\n",
            self.jobs.len() / 2,
            times(mean),
            times(worst.ratio),
        ))
    }

    /// Of one group, or of all jobs.
    fn mean_and_worst(&self, group: Option<JobGroup>) -> Option<(f64, &JobRatio)> {
        let jobs = self.jobs.iter().filter(|job| group.is_none_or(|group| job.group == group));
        let worst = jobs.clone().min_by(|a, b| a.ratio.total_cmp(&b.ratio))?;
        let logarithms: Vec<f64> = jobs.map(|job| job.ratio.ln()).collect();
        Some(((logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp(), worst))
    }
}
