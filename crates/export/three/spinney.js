// Loads a plant or a land that Spinney exported for three.js. It switches its levels of detail and moves in the wind by itself.
//
//     const oak = await loadPlant('oak.glb');
//     scene.add(oak, oak.clone().translateX(20));
//     wind.speed = 12;
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @typedef {import('three/addons/loaders/GLTFLoader.js').GLTFParser} Parser */
/** @typedef {{direction: [number, number], speed: number, gusts: number, pace: number}} OwnWind */
/** @typedef {{ends: [number[], number[]], radius: number}} Trunk */
/** @typedef {{levels: number[], distances: number[], reach: number, pace: number | null, trunks: Trunk[]}} Described */

/**
 * The one wind of all plants: `direction` in X and Z, `speed` in metres a second, `gusts` from 0 to 1, and `time` in
 * seconds. Where a value is undefined, each plant uses its graph's, and time follows the clock.
 * @type {{direction?: THREE.Vector2, speed?: number, gusts?: number, time?: number}}
 */
export const wind = {};

const WIND_GLSL = '';
const BLOW = `
  mat4 windToWorld = modelMatrix;
  #ifdef USE_INSTANCING
    windToWorld *= instanceMatrix;
  #endif
  vec3 windOffset = wind_offset(uv1, uv2, uv3, windToWorld[3].xyz, windNow, windPace, windTime);
  transformed += windOffset * mat3(windToWorld) / length(windToWorld[1].xyz);`;

/** @type {WeakMap<THREE.Material, THREE.MeshDepthMaterial>} */
const shadowMaterials = new WeakMap();

/** A THREE.LOD with colliders. */
export class Plant extends THREE.LOD {
  /** A hidden group of meshes, for a Raycaster or a physics engine. */
  get collider() {
    return this.children.find((child) => child.userData.isCollider);
  }

  /** @param {this} source */
  copy(source) {
    super.copy(source);
    if (source.collider) this.add(source.collider.clone());
    castShadows(this);
    return this;
  }
}

/** Copies this near are kept even behind the camera, for their shadows; in radii of one copy. */
const SHADOW_REACH = 8;

/**
 * The copies of one variant or tile of grass, each at the level that suits its own distance. The renderer calls
 * `update` before each frame, as it does for any THREE.LOD.
 */
export class Scatter extends THREE.LOD {
  #seenFrom = new THREE.Matrix4();

  /**
   * @param {THREE.InstancedMesh} all every copy, as the file holds them
   * @param {THREE.Mesh[][]} levels the pieces of each level
   * @param {Described} described
   */
  constructor(all, levels, described) {
    super();
    this.all = all;
    this.pieces = levels;
    this.userData = described;
    const box = levels[0].reduce((box, piece) => box.expandByObject(piece), new THREE.Box3());
    this.ball = box.getBoundingSphere(new THREE.Sphere());
    const whole = new THREE.Box3().setFromObject(all).expandByScalar(this.ball.radius / 2);
    this.drawn = levels.map((pieces) => {
      const instanceMatrix = all.instanceMatrix.clone();
      const instanceColor = all.instanceColor?.clone() ?? null;
      return pieces.map(({ geometry, material }) => {
        const shared = { instanceMatrix, instanceColor, count: all.count, frustumCulled: false };
        const mesh = Object.assign(new THREE.InstancedMesh(geometry, material, 0), shared);
        this.add(mesh);
        return Object.assign(mesh, { boundingBox: whole, boundingSphere: whole.getBoundingSphere(new THREE.Sphere()) });
      });
    });
  }

  clone() {
    return /** @type {this} */ (new Scatter(this.all, this.pieces, /** @type {Described} */ (this.userData)));
  }

  /** The capsules around every copy's trunk, in the land's own space, for a physics engine. */
  *trunks() {
    const placed = new THREE.Matrix4();
    for (let copy = 0; copy < this.all.count; copy++) {
      this.all.getMatrixAt(copy, placed);
      for (const { ends, radius } of /** @type {Trunk[]} */ (this.userData.trunks)) {
        const [start, end] = ends.map((each) => new THREE.Vector3().fromArray(each).applyMatrix4(placed));
        yield { start, end, radius: radius * placed.getMaxScaleOnAxis() };
      }
    }
  }

  /** @param {THREE.Camera} camera */
  update(camera) {
    const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).multiply(this.matrixWorld);
    if (toClip.equals(this.#seenFrom)) return;
    this.#seenFrom = toClip;
    const frustum = new THREE.Frustum().setFromProjectionMatrix(toClip);
    const eye = this.worldToLocal(camera.getWorldPosition(new THREE.Vector3()));
    const { distances, reach } = /** @type {Described} */ (this.userData);
    const counts = distances.map(() => 0);
    const [placed, ball] = [new THREE.Matrix4(), new THREE.Sphere()];
    for (let copy = 0; copy < this.all.count; copy++) {
      this.all.getMatrixAt(copy, placed);
      ball.copy(this.ball).applyMatrix4(placed);
      const far = (ball.center.distanceTo(eye) * this.ball.radius) / ball.radius;
      ball.radius *= 2;
      if (far > reach || (far > SHADOW_REACH * this.ball.radius && !frustum.intersectsSphere(ball))) continue;
      const level = distances.reduce((reached, distance, level) => (distance <= far ? level : reached), 0);
      const [mesh] = this.drawn[level];
      if (this.all.instanceColor) mesh.instanceColor?.copyAt(counts[level], this.all.instanceColor, copy);
      mesh.setMatrixAt(counts[level]++, placed);
    }
    for (const [level, meshes] of this.drawn.entries()) {
      for (const mesh of meshes) Object.assign(mesh, { count: counts[level], visible: counts[level] > 0 });
      for (const attribute of [meshes[0].instanceMatrix, meshes[0].instanceColor]) {
        attribute?.addUpdateRange(0, counts[level] * attribute.itemSize);
        if (attribute) attribute.needsUpdate = true;
      }
    }
  }
}

/** @param {string} url @returns {Promise<Plant>} */
export async function loadPlant(url) {
  const { scene, animations, asset, parser } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  const plant = new Plant();
  const first = parser.json.nodes[parser.json.scenes[0].nodes[0]];
  plant.name = asset.extras.graph;
  plant.animations = animations;
  plant.addLevel(scene, 0);
  for (const [index, id] of (first.extensions?.MSFT_lod?.ids ?? []).entries()) {
    plant.addLevel(await parser.getDependency('node', id), first.extras.distances[index + 1], 0.05);
  }
  await scatter(scene, parser);

  /** Each with its own pace, if it is a scatter's; zero if it cannot move. @type {Map<THREE.MeshStandardMaterial, number | undefined>} */
  const materials = new Map();
  plant.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    materials.set(object.material, object.geometry.attributes.uv1 ? object.parent?.userData.pace : 0);
  });
  for (const [material, pace] of materials) {
    await keepCoverage(material, parser);
    const { map, alphaTest } = material;
    if (map) map.anisotropy = 8;
    const shadow = new THREE.MeshDepthMaterial({ map, alphaTest });
    shadowMaterials.set(material, shadow);
    const own = { ...asset.extras.wind, pace: pace ?? asset.extras.wind?.pace };
    // A rigged plant moves by its clips.
    if (own.pace && !parser.json.skins) [material, shadow].forEach((each) => blow(each, own));
  }
  castShadows(plant);
  return plant.add(await collider(parser));
}

/** @param {THREE.Object3D} object @returns {THREE.Mesh[]} */
const piecesOf = (object) => /** @type {THREE.Mesh[]} */ (object.getObjectsByProperty('isMesh', true));

/** Puts a Scatter in the place of each node that lists its levels. @param {THREE.Object3D} scene @param {Parser} parser */
async function scatter(scene, parser) {
  /** @type {THREE.Object3D[]} */
  const nodes = [];
  scene.traverse((object) => object.userData.levels && nodes.push(object));
  for (const node of nodes) {
    const described = /** @type {Described} */ (node.userData);
    const levels = await Promise.all(described.levels.map((mesh) => parser.getDependency('mesh', mesh)));
    const all = /** @type {THREE.InstancedMesh} */ (piecesOf(node)[0]);
    const pieces = levels.map((level) => piecesOf(level).map((piece) => new THREE.Mesh(piece.geometry, piece.material)));
    node.parent?.add(Object.assign(new Scatter(all, pieces, described), { name: node.name })).remove(node);
  }
}

/** @param {Plant} plant */
function castShadows(plant) {
  for (const level of plant.levels) {
    level.object.traverse((object) => {
      if (!(object instanceof THREE.Mesh)) return;
      object.castShadow = true;
      // Crossed cards would shade one another in stripes.
      object.receiveShadow = object.material.name !== 'impostor';
      object.customDepthMaterial = shadowMaterials.get(object.material);
    });
  }
}

/** @param {THREE.Material} material @param {OwnWind} own */
function blow(material, own) {
  const now = new THREE.Vector4();
  const direction = new THREE.Vector2();
  const windNow = {
    get value() {
      (wind.direction ? direction.copy(wind.direction) : direction.fromArray(own.direction)).normalize();
      return now.set(direction.x, direction.y, wind.speed ?? own.speed, wind.gusts ?? own.gusts);
    },
  };
  const windTime = {
    get value() {
      return wind.time ?? Number(document.timeline.currentTime) / 1000;
    },
  };
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { windNow, windTime, windPace: { value: own.pace } });
    const head = `attribute vec2 uv1, uv2, uv3;\nuniform vec4 windNow;\nuniform float windPace, windTime;\n${WIND_GLSL}`;
    shader.vertexShader = head + shader.vertexShader.replace('#include <begin_vertex>', `$&${BLOW}`);
  };
}

/**
 * Leaves dissolve in plain mip levels. The file has its own, one under another in a second picture.
 * @param {THREE.MeshStandardMaterial} material @param {Parser} parser
 */
async function keepCoverage({ map, userData }, parser) {
  if (!map || userData.mipTexture === undefined) return;
  const strip = (await parser.getDependency('texture', userData.mipTexture)).image;
  /** @type {ImageBitmapOptions} */
  const asIs = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
  const levels = [await createImageBitmap(/** @type {ImageBitmap} */ (map.image), asIs)];
  for (let [{ width, height }, top] = [levels[0], 0]; width > 1 || height > 1; top += height) {
    [width, height] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
    levels.push(await createImageBitmap(strip, 0, top, width, height, asIs));
  }
  Object.assign(map, { mipmaps: levels, generateMipmaps: false, needsUpdate: true });
}

/** @param {Parser} parser */
async function collider(parser) {
  const group = Object.assign(new THREE.Group(), { name: 'collider', visible: false, userData: { isCollider: true } });
  for (const node of parser.json.nodes) {
    const shape = parser.json.extensions?.OMI_physics_shape.shapes[node.extensions?.OMI_physics_body?.collider?.shape];
    if (!shape) continue;
    const solid = new THREE.Mesh();
    if (shape.capsule) {
      solid.geometry = new THREE.CapsuleGeometry(shape.capsule.radius, shape.capsule.height - 2 * shape.capsule.radius);
    } else {
      const corners = (await parser.getDependency('mesh', shape.convex.mesh)).geometry.attributes.position;
      const corner = (/** @type {unknown} */ _, /** @type {number} */ at) => new THREE.Vector3().fromBufferAttribute(corners, at);
      solid.geometry = new ConvexGeometry(Array.from({ length: corners.count }, corner));
    }
    solid.position.fromArray(node.translation);
    solid.quaternion.fromArray(node.rotation);
    group.add(solid);
  }
  return group;
}
