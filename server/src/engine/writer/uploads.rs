//! A submission's files, from their first piece to their acceptance.

use std::collections::BTreeMap;

use seawall_policy::{Ms, ProcessId};

use super::{Declined, Writer};
use crate::engine::attachments::stand_ins;
use crate::engine::submission::Submitted;
use crate::store::uploads::{self, UploadId};
use crate::vendor::Files;

impl Writer<'_> {
    pub(in crate::engine) async fn begin_upload(&mut self, id: UploadId, lasts: Ms) -> Result<(), Declined> {
        Ok(uploads::begin(self.tx, id, self.batch.now + lasts).await?)
    }

    pub(in crate::engine) async fn add_piece(
        &mut self,
        id: UploadId,
        number: u64,
        piece: Vec<u8>,
        lasts: Ms,
    ) -> Result<(), Declined> {
        match uploads::put_off_expiry(self.tx, id, self.batch.now, self.batch.now + lasts).await? {
            true => Ok(uploads::add_piece(self.tx, id, number, &piece).await?),
            false => Err(Declined::UploadExpired),
        }
    }

    pub(in crate::engine) async fn abandon_upload(&mut self, id: UploadId) -> Result<(), Declined> {
        Ok(uploads::abandon(self.tx, Some(id)).await?)
    }

    pub(in crate::engine) async fn delete_expired_pieces(&mut self, limit: u64) -> Result<(), Declined> {
        Ok(uploads::delete_some_expired(self.tx, self.batch.now, limit).await?)
    }

    /// Turns away each submitter whose upload has expired, and reads the files that repeats are compared with.
    /// Nothing may delete pieces between this and `keep_uploads`.
    pub(super) async fn check_uploads(&mut self) -> sqlx::Result<()> {
        let arrived = Vec::from_iter(self.submitters.iter().filter_map(|each| Some(each.work.submission.upload?.id)));
        let whole = uploads::unexpired(self.tx, arrived, self.batch.now).await?;
        let has_expired = |upload: Option<UploadId>| upload.is_some_and(|id| !whole.contains(&id));
        let expired =
            self.submitters.extract_if(.., |each| has_expired(each.work.submission.upload.map(|upload| upload.id)));
        for submitter in Vec::from_iter(expired) {
            self.acknowledge(submitter.ack, Submitted::UploadExpired);
        }
        let earlier = self.earlier.iter().filter_map(|first| Some(self.batch.get(first.process)?.upload?.id));
        self.earlier_files = uploads::files(self.tx, Vec::from_iter(earlier)).await?;
        Ok(())
    }

    /// The files of each of these loaded processes, as far as it takes to tell whether a request can be made.
    pub(super) async fn stand_ins_of(&mut self, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, Files>> {
        let upload_of = |id: &ProcessId| Some(self.batch.get(*id)?.upload?.id);
        let stored = uploads::files(self.tx, Vec::from_iter(ids.iter().filter_map(upload_of))).await?;
        let files_of = |id| upload_of(id).and_then(|upload| stored.get(&upload)).map_or(&[][..], Vec::as_slice);
        Ok(ids.iter().map(|id| (*id, stand_ins(files_of(id)))).collect())
    }

    pub(super) async fn keep_uploads(&mut self) -> sqlx::Result<()> {
        let users = Vec::from_iter(self.accepted.keys().filter_map(|id| Some((*id, self.batch.get(*id)?.upload?.id))));
        for (id, upload) in users.iter().filter(|(id, _)| !self.accepted[id].files.is_empty()) {
            uploads::keep(self.tx, *upload, &self.accepted[id].files).await?;
        }
        uploads::add_users(self.tx, users.iter().collect()).await
    }
}
